room:
  name: Plot 4-8
  world_position: {x: 4, y: 8}
