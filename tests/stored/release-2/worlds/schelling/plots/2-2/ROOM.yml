room:
  name: Plot 2-2
  world_position: {x: 2, y: 2}
