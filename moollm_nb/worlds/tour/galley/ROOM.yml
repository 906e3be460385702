room:
  name: The Galley
  description: A kitchen cut to fit the curve of the wall. It is the warmest room on the island.
  exits:
    east: ../hall/
