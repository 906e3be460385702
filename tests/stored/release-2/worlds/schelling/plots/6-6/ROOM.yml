room:
  name: Plot 6-6
  world_position: {x: 6, y: 6}
