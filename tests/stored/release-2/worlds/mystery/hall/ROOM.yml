room:
  name: The Hall
  description: |
    {prologue}

    The study is east, the library west and the kitchen north. An iron stair goes up to the dome.
  prologue: |
    Gannet Hill Observatory, January 1907. You came up through the snow to collect a telegram, and found
    the house in uproar. Last night a new comet was photographed here. This morning the glass plate is gone.
    Your sledge leaves at noon. Nobody else has come or gone, so the thief is one of four.
    You might begin by reading the telegram.
  on_exit:
    do:
      - set: {prologue: Planets in black frames climb the wall.}
  exits:
    east: ../study/
    west: ../library/
    north: ../kitchen/
    up: ../dome/
