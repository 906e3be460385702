room:
  name: The Jetty
  description: |
    Wet planks, a rope, and the boat that brought you, already leaving.
    The lighthouse door is to the north.
  exits:
    north:
      to: ../hall/
      description: A green door, open a crack.
      aliases: [door]
  world_position: {x: 0, y: 0}
