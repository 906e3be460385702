room:
  name: Plot 0-0
  world_position: {x: 0, y: 0}
  exits:
    up: ../../lookout/
