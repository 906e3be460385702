room:
  name: Plot 2-3
  world_position: {x: 2, y: 3}
