room:
  name: Plot 8-1
  world_position: {x: 8, y: 1}
