# Ant works hard all day. She worries about winter, and saves food. She hates laziness.
character:
  name: Ant
  description: A small, stern ant.
  location: meadow/
