"""Retelling a reply about somebody else: "You take Biscuit" becomes "Hare takes Biscuit"."""

import re

_YOU = re.compile(
    r"""(?P<kept>"[^"]*"|“[^”]*”|Did\ you\ mean)
    | (?:^|(?<=[.!?:;,]\ )|(?P<link>\b(?:and|but|that|which|when|where|as|if|until|while)\ ))
      [Yy]ou(?P<adverbs>(?:\ (?:already|also|just|never|now|still|\w{3,}[^p\W]ly))*)
      \ (?P<verb>[a-z]+(?:'t)?)\b
    | \b(?:you|You(?=r|'))(?P<ending>rself|rs|r|'re|'ve|'ll|'d)?\b""",
    re.VERBOSE | re.MULTILINE,
)
_ENDINGS = {"r": "'s", "rs": "'s", "'re": " is", "'ve": " has", "'ll": " will", "'d": " would"}
_IRREGULAR = {"are": "is", "have": "has", "were": "was", "don't": "doesn't", "aren't": "isn't"}
_IRREGULAR |= {"haven't": "hasn't", "weren't": "wasn't"}
_UNCHANGED = re.compile(
    r"can|cannot|could|may|might|must|shall|should|will|would|\w+'t|\w{2,}[^e]ed"
    r"|ate|did|fell|felt|found|gave|got|had|heard|left|lost|made|saw|took|went|won"
)


def retold(text: str, name: str) -> str:
    """Put a name in place of each "you" that is not in quotes, and make its verb agree."""

    def replacement(found: re.Match[str]) -> str:
        if found["verb"]:
            return f"{found['link'] or ''}{name}{found['adverbs']} {_agreeing(found['verb'])}"
        if found["ending"] == "rself":
            return "themself"
        return found["kept"] or name + _ENDINGS.get(found["ending"], "")

    return _YOU.sub(replacement, text)


def _agreeing(verb: str) -> str:
    if verb in _IRREGULAR or _UNCHANGED.fullmatch(verb):
        return _IRREGULAR.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(s|x|z|ch|sh|[^o]o)$", verb) else "s")
