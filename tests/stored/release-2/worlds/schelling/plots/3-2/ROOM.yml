room:
  name: Plot 3-2
  world_position: {x: 3, y: 2}
