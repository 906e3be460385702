room:
  name: Plot 1-1
  world_position: {x: 1, y: 1}
