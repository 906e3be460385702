room:
  name: Plot 9-8
  world_position: {x: 9, y: 8}
