room:
  name: Plot 1-5
  world_position: {x: 1, y: 5}
