room:
  name: Town Square
  description: Every street begins here.
  exits:
    north: ../kitchen/
    east: ../park/
    west: ../inn/
