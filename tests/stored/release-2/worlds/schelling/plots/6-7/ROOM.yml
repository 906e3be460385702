room:
  name: Plot 6-7
  world_position: {x: 6, y: 7}
