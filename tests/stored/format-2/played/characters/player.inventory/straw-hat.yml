object:
  name: Straw Hat
  worn: true
