room:
  name: Assembly
  description: Each tick, two ingots become a gear.
  logistics:
    mode: requester
    request_list:
      - {item: ingot, count: 6, priority: normal}
  stacks:
    ingot: 0
  on_tick:
    do:
      - if: stacks.ingot >= 2
        add: {stacks.ingot: -2, chute.stacks.gear: 1}
  exits:
    west: ../yard/
