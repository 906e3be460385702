room:
  name: Plot 8-7
  world_position: {x: 8, y: 7}
