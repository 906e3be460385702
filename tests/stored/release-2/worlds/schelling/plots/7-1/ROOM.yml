room:
  name: Plot 7-1
  world_position: {x: 7, y: 1}
