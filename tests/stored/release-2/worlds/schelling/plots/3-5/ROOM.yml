room:
  name: Plot 3-5
  world_position: {x: 3, y: 5}
