room:
  name: Plot 4-4
  world_position: {x: 4, y: 4}
