room:
  name: The Pantry
  description: |
    Jars stand in order of magnitude. A small window looks out on the yard, and under it is the scene
    of the other crime. The kitchen is west.
  exits:
    west: ../kitchen/
