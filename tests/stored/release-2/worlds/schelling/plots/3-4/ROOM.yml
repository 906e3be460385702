room:
  name: Plot 3-4
  world_position: {x: 3, y: 4}
