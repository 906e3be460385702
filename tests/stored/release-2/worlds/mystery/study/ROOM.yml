room:
  name: The Study
  description: |
    Forty years of star catalogues line the walls, and a space has been cleared on the mantelpiece,
    about the size of a medal. It smells of coal and, faintly, of wet sheep. The hall is west.
  exits:
    west: ../hall/
