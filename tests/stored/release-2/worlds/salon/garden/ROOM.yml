room:
  name: The Garden
  description: A lawn, with a finishing line painted across it.
  exits:
    north: ../parlour/
    east: ../meadow/
