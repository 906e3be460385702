room:
  name: Plot 0-4
  world_position: {x: 0, y: 4}
