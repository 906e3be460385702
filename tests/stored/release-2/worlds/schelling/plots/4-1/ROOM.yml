room:
  name: Plot 4-1
  world_position: {x: 4, y: 1}
