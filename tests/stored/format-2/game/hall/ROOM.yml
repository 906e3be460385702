room:
  name: The Hall
  description: |
    {prologue}

    The study is east, the library west and the kitchen north. An iron stair goes up to the dome.
  prologue: Planets in black frames climb the wall.
  on_exit:
    do:
      - set: {prologue: Planets in black frames climb the wall.}
  exits:
    east: ../study/
    west: ../library/
    north: ../kitchen/
    up: ../dome/
