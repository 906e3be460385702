room:
  name: Plot 3-6
  world_position: {x: 3, y: 6}
