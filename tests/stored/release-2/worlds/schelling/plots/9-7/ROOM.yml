room:
  name: Plot 9-7
  world_position: {x: 9, y: 7}
