room:
  name: Plot 1-2
  world_position: {x: 1, y: 2}
