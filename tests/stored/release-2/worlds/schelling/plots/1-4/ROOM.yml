room:
  name: Plot 1-4
  world_position: {x: 1, y: 4}
