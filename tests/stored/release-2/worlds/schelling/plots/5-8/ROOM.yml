room:
  name: Plot 5-8
  world_position: {x: 5, y: 8}
