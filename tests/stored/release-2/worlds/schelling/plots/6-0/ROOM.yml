room:
  name: Plot 6-0
  world_position: {x: 6, y: 0}
