room:
  name: Plot 1-0
  world_position: {x: 1, y: 0}
