object:
  name: Iron Key
