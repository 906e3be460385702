room:
  name: Plot 8-2
  world_position: {x: 8, y: 2}
