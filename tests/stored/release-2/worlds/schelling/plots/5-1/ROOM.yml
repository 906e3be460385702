room:
  name: Plot 5-1
  world_position: {x: 5, y: 1}
