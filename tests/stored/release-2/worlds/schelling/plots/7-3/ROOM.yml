room:
  name: Plot 7-3
  world_position: {x: 7, y: 3}
