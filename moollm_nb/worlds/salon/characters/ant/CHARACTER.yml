# Ant works hard all day. She worries about winter, and saves food. She hates laziness.
character:
  name: Ant
  emoji: 🐜
  description: A small, stern ant.
  location: meadow/
