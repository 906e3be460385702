room:
  name: Hall
  description: Coats drip on the flagstones.
  exits:
    north: ../study/
    east: {to: ../garden/, aliases: [outside]}
    west: ../store/
    down: {to: ../vault/, locked: true, unlock_with: iron-key}  # Keep it shut.
    panel: {to: ../study/, hidden: true}
  objects:
    - {id: umbrella, name: Umbrella}
    - {id: hat, name: Top Hat}
  npcs:
    porter: Half asleep.
  stacks:
    arrow: 50
    sword:
      count: 3
      tags: [weapon]
      instances:
        - {id: old-edge, damage: 4}
