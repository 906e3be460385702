room:
  name: Plot 1-7
  world_position: {x: 1, y: 7}
