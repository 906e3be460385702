room:
  name: Plot 4-5
  world_position: {x: 4, y: 5}
