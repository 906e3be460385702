room:
  name: Plot 9-9
  world_position: {x: 9, y: 9}
