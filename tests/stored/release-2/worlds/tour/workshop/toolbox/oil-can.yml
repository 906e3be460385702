object:
  name: Oil Can
  emoji: 🛢️
  tags: [tool, messy]
