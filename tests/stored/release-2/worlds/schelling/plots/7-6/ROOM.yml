room:
  name: Plot 7-6
  world_position: {x: 7, y: 6}
