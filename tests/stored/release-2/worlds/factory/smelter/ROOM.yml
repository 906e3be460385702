room:
  name: Smelter
  description: Each tick, four ore become two ingots.
  logistics:
    mode: buffer  # It asks for ore, and gives to requesters.
    request_list:
      - {item: ore, count: 8}
  stacks:
    ore: 0
    ingot: 0
  on_tick:
    do:
      - if: stacks.ore >= 4 and stacks.ingot < 20
        add: {stacks.ore: -4, stacks.ingot: 2}
  exits:
    west: ../mine/
    east: ../yard/
