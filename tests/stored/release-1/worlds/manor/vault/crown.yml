object:
  name: Crown
