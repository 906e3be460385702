room:
  name: Plot 7-4
  world_position: {x: 7, y: 4}
