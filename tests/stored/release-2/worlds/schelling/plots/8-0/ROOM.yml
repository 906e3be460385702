room:
  name: Plot 8-0
  world_position: {x: 8, y: 0}
