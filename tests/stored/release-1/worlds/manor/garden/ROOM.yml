room:
  name: Garden
  weeds: 0
  exits:
    west: ../hall/
  on_tick:
    do:
      - add: {weeds: 1}
