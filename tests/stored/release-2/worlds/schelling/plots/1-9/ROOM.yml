room:
  name: Plot 1-9
  world_position: {x: 1, y: 9}
