adventure:
  name: The Theatre
