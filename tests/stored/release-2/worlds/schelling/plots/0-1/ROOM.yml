room:
  name: Plot 0-1
  world_position: {x: 0, y: 1}
