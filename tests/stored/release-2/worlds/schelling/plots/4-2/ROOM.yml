room:
  name: Plot 4-2
  world_position: {x: 4, y: 2}
