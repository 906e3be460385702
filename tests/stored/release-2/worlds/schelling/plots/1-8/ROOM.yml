room:
  name: Plot 1-8
  world_position: {x: 1, y: 8}
