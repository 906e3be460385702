character:
  name: The Keeper
  description: A brass automaton in a knitted jumper. It has never let the light go out.
  location: hall/
  advertisements:
    GREET:
      score: 70
      description: Say good evening
      response: The Keeper creaks a bow. "I dropped the tower key in the cellar. Take a lamp."
