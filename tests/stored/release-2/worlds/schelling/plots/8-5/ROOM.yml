room:
  name: Plot 8-5
  world_position: {x: 8, y: 5}
