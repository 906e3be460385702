object:
  name: Oilskin
  emoji: 🧥
  description: Yellow, stiff, and able to stand up by itself.
