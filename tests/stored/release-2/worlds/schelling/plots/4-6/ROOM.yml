room:
  name: Plot 4-6
  world_position: {x: 4, y: 6}
