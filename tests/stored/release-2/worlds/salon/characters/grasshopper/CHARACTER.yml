# Grasshopper sings and plays all day. He loves music and sunshine. He hates work.
character:
  name: Grasshopper
  description: A cheerful grasshopper with a fiddle.
  location: meadow/
