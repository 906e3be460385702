character:
  name: Visitor
  description: Just off the boat, with wet shoes and empty pockets.
  location: workshop/  # Walking changes this line, and nothing else in the file.
  stacks:
    biscuit: 5
