room:
  name: Plot 4-3
  world_position: {x: 4, y: 3}
