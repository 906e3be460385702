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
    curtain: ../characters/
    up:
      to: tower/
      description: The stair ends at an iron gate.
      locked: true
      unlock_with: tower-key
  context:
    - The light must never go out.
  working_set: [logbook.yml]
  remember_visitors: true
