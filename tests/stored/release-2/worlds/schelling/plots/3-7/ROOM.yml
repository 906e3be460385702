room:
  name: Plot 3-7
  world_position: {x: 3, y: 7}
