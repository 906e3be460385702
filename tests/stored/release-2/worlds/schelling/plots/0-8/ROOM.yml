room:
  name: Plot 0-8
  world_position: {x: 0, y: 8}
