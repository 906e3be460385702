room:
  name: Plot 5-5
  world_position: {x: 5, y: 5}
