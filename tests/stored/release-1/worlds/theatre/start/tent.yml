room:
  name: Tent
