room:
  name: Plot 1-3
  world_position: {x: 1, y: 3}
