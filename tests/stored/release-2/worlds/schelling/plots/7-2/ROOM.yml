room:
  name: Plot 7-2
  world_position: {x: 7, y: 2}
