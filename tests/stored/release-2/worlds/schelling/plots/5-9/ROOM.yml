room:
  name: Plot 5-9
  world_position: {x: 5, y: 9}
