room:
  name: Plot 2-6
  world_position: {x: 2, y: 6}
