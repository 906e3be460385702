room:
  name: Plot 6-8
  world_position: {x: 6, y: 8}
