character:
  name: Mayor
  emoji: 🎩
  description: You. You need nothing, and only watch.
  location: kitchen/
