room:
  name: Plot 3-3
  world_position: {x: 3, y: 3}
