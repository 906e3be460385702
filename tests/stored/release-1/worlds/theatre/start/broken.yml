object:
  name: Broken Prop
  parts: [a, b
  size: 3
