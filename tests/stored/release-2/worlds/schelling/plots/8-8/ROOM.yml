room:
  name: Plot 8-8
  world_position: {x: 8, y: 8}
