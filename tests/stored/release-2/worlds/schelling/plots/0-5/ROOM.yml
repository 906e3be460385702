room:
  name: Plot 0-5
  world_position: {x: 0, y: 5}
