room:
  name: Plot 9-1
  world_position: {x: 9, y: 1}
