room:
  name: Plot 3-1
  world_position: {x: 3, y: 1}
