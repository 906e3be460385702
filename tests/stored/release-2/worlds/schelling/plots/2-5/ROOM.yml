room:
  name: Plot 2-5
  world_position: {x: 2, y: 5}
