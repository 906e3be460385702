room:
  name: Plot 6-2
  world_position: {x: 6, y: 2}
