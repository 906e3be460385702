room:
  name: Plot 0-9
  world_position: {x: 0, y: 9}
