room:
  name: Plot 2-8
  world_position: {x: 2, y: 8}
