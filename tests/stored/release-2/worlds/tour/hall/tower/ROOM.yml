room:
  name: The Lantern Room
  description: |
    The great lens turns without a sound. From here you can see the whole island,
    much as zoom out shows it.
  exits:
    down: ../
  regions:
    gallery:
      description: A railed ledge that runs all the way round, outside the glass.
      visibility: visible
      requires: oilskin OR head for heights  # Carry the one, or FLAG the other.
