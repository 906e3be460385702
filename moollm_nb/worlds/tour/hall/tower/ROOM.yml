room:
  name: The Lantern Room
  description: |
    The great lens turns without a sound. From here you can see the whole island,
    much as zoom out shows it.
  exits:
    down: ../
