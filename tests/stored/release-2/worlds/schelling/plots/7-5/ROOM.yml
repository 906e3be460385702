room:
  name: Plot 7-5
  world_position: {x: 7, y: 5}
