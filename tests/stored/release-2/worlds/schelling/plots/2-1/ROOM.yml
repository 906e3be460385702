room:
  name: Plot 2-1
  world_position: {x: 2, y: 1}
