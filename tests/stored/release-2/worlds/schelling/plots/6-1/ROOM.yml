room:
  name: Plot 6-1
  world_position: {x: 6, y: 1}
