object:
  name: Biscuit
  emoji: 🍪
  description: The last one on the plate.
