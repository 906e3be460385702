room:
  name: Plot 3-8
  world_position: {x: 3, y: 8}
