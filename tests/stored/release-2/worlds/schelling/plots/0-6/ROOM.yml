room:
  name: Plot 0-6
  world_position: {x: 0, y: 6}
