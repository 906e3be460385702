room:
  name: Plot 5-3
  world_position: {x: 5, y: 3}
