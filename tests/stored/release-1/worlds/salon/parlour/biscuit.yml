object:
  name: Biscuit
  description: The last one on the plate.
