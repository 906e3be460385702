room:
  name: Plot 5-4
  world_position: {x: 5, y: 4}
