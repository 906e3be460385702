room:
  name: Plot 0-2
  world_position: {x: 0, y: 2}
