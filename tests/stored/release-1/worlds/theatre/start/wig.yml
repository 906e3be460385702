object:
  name: Wig
