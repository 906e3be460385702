object:
  name: Sack
  weight: 4
