room:
  name: Plot 9-2
  world_position: {x: 9, y: 2}
