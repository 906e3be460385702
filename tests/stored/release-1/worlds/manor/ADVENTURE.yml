adventure:
  name: The Manor
player:
  character: characters/ada/
navigation:
  starting_room: hall/
goals:
  - id: rich
    description: Have twelve gold
    when: player.gold >= 12
    hints: [Try the urn., Rub it.]
