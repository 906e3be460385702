room:
  name: The Library
  description: |
    One desk stands in the draught from the window, heaped with columns of figures. A brass instrument
    on the sill scratches the weather into a book, hour by hour. The hall is east.
  exits:
    east: ../hall/
