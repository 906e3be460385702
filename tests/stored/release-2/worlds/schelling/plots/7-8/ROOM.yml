room:
  name: Plot 7-8
  world_position: {x: 7, y: 8}
