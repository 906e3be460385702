object:
  name: Tower Key
  emoji: 🗝️
  description: As long as your hand, with a cork tied on so that it floats.
