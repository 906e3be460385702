room:
  name: Plot 2-7
  world_position: {x: 2, y: 7}
