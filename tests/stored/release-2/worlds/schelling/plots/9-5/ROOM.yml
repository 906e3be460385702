room:
  name: Plot 9-5
  world_position: {x: 9, y: 5}
