room:
  name: Plot 8-3
  world_position: {x: 8, y: 3}
