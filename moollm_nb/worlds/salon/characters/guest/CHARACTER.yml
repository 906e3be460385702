character:
  name: Guest
  emoji: 🧑
  description: You, in your good coat.
  location: parlour/
