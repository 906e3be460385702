room:
  name: Plot 2-4
  world_position: {x: 2, y: 4}
