room:
  name: Plot 6-9
  world_position: {x: 6, y: 9}
