room:
  name: Plot 4-7
  world_position: {x: 4, y: 7}
