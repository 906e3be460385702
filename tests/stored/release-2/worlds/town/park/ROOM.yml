room:
  name: Park
  description: Grass, a pond and a bench.
  exits:
    west: ../square/
    north: ../garden/
