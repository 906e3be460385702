room:
  name: The Round Hall
  description: |
    A round room with a door in every quarter. A stair winds up to the tower,
    and a ladder goes down into the dark.
  exits:
    south: ../jetty/
    east: ../workshop/
    west: ../galley/
    down: cellar/
    up:
      to: tower/
      description: The stair ends at an iron gate.
      locked: true
      unlock_with: tower-key
