room:
  name: Plot 5-2
  world_position: {x: 5, y: 2}
