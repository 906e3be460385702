object:
  name: Brass Key
