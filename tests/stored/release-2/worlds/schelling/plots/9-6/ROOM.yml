room:
  name: Plot 9-6
  world_position: {x: 9, y: 6}
