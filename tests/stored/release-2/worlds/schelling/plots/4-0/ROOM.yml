room:
  name: Plot 4-0
  world_position: {x: 4, y: 0}
