room:
  name: Plot 4-9
  world_position: {x: 4, y: 9}
