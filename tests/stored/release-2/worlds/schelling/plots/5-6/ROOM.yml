room:
  name: Plot 5-6
  world_position: {x: 5, y: 6}
