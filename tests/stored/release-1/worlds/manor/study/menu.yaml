object:
  name: Menu du café
  price: 007
