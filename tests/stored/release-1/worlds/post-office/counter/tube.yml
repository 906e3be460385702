object:
  name: Tube
  weight: 3
