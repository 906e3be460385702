object:
  name: Spanner
  emoji: 🔧
  tags: [tool]
