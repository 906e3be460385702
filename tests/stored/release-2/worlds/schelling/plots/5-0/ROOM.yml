room:
  name: Plot 5-0
  world_position: {x: 5, y: 0}
