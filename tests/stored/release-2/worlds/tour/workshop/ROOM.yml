room:
  name: The Workshop
  description: Benches line the wall, and the floor has been swept for drawing on.
  exits:
    west: ../hall/
