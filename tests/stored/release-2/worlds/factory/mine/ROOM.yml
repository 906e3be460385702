room:
  name: Mine
  description: A heap of ore, and a belt that runs east.
  logistics:
    mode: passive-provider  # It gives only when asked.
    load: 4
  stacks:
    ore: 200
  exits:
    east: {to: ../smelter/, belt: true}
