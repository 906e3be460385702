room:
  name: Plot 3-9
  world_position: {x: 3, y: 9}
