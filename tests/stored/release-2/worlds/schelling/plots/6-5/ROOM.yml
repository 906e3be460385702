room:
  name: Plot 6-5
  world_position: {x: 6, y: 5}
