room:
  name: Plot 7-7
  world_position: {x: 7, y: 7}
