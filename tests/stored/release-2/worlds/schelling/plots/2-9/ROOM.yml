room:
  name: Plot 2-9
  world_position: {x: 2, y: 9}
