room:
  name: Seal Rock
  description: No path leads here. The seals look as if they know that.
  world_position: {x: 2, y: 0}
