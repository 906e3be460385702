room:
  name: Plot 9-3
  world_position: {x: 9, y: 3}
