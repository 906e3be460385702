room:
  name: Plot 7-0
  world_position: {x: 7, y: 0}
