room:
  name: Plot 8-6
  world_position: {x: 8, y: 6}
