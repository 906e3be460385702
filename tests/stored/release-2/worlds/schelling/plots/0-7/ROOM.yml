room:
  name: Plot 0-7
  world_position: {x: 0, y: 7}
