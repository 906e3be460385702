room:
  name: Yard
  description: Bots cross here on their way to everywhere else.
  exits:
    west: ../smelter/
    east: ../assembly/
    north: ../forge/
    south: ../depot/
