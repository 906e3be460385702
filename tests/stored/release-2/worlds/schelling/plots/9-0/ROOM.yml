room:
  name: Plot 9-0
  world_position: {x: 9, y: 0}
