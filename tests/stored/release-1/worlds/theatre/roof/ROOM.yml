room:
  name: Roof
  world_position: {x: 0, y: 1}
