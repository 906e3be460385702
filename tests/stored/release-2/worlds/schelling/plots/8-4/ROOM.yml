room:
  name: Plot 8-4
  world_position: {x: 8, y: 4}
