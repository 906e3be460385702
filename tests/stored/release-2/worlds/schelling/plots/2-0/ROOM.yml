room:
  name: Plot 2-0
  world_position: {x: 2, y: 0}
