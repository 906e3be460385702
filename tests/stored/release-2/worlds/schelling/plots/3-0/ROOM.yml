room:
  name: Plot 3-0
  world_position: {x: 3, y: 0}
