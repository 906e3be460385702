room:
  name: Plot 6-4
  world_position: {x: 6, y: 4}
