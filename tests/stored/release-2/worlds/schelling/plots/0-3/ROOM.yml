room:
  name: Plot 0-3
  world_position: {x: 0, y: 3}
