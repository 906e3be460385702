character:
  name: The Keeper
  emoji: 🧔
  description: A brass automaton in a knitted jumper. It has never let the light go out.
  location: hall/
  advertisements:
    GREET:
      score: 70
      description: Say good evening
      response: The Keeper creaks a bow. "I dropped the tower key in the cellar. Take a lamp."
  responses:  # Said when a trigger is among the words that the Keeper hears.
    - trigger: [hello, good evening]
      response: Good evening. Mind the stairs, they are older than I am.
    - trigger: [key, tower]
      response: The tower is locked, and I dropped its key in the cellar. Take a lamp.
    - trigger: [cat, Mizzen]
      response: Mizzen will be in the galley, as near to the fish as she can get.
