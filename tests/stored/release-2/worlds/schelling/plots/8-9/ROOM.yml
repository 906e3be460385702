room:
  name: Plot 8-9
  world_position: {x: 8, y: 9}
