room:
  name: Plot 1-6
  world_position: {x: 1, y: 6}
