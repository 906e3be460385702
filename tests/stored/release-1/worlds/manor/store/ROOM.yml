room:
  name: Store
  exits:
    east: ../hall/
  logistics: {mode: passive-provider, load: 2, bots: 1}
  stacks:
    coal: {count: 9, tags: [fuel]}
