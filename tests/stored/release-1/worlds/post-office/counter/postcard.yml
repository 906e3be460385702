object:
  name: Postcard
  weight: 1
