room:
  name: Plot 6-3
  world_position: {x: 6, y: 3}
