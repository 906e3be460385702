room:
  name: The Yard
  description: |
    Smooth snow lies from wall to wall, but for one line of tracks. The kitchen is south. To the north,
    a low door leads into the hillside.
  exits:
    south: ../kitchen/
    north:
      to: ../ice-house/
      aliases: [door, ice house]
      locked: true
      unlock_with: key
