"""Agents for tests, and what they said."""

from moollm_nb.conversation import Agent


def saying(name, *lines, **options):
    """An agent that says these lines, one a turn, and then passes. `.cues` is what it was given."""
    script, cues = iter(lines), []
    agent = Agent(name, function=lambda cue: cues.append(cue.text) or next(script, None), **options)
    agent.cues = cues
    return agent


def chatty(name, **options):
    return Agent(name, function=lambda cue: "And another thing.", **options)


def senders(messages):
    return [each.sender for each in messages]


def texts(messages):
    return [each.text for each in messages]
