object:
  name: Rope
