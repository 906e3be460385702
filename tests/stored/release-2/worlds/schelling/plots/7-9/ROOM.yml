room:
  name: Plot 7-9
  world_position: {x: 7, y: 9}
