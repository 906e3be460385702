room:
  name: Plot 5-7
  world_position: {x: 5, y: 7}
