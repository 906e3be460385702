room:
  name: Plot 9-4
  world_position: {x: 9, y: 4}
