object:
  name: Bowl
  portable: false
  advertisements:
    LAP: {score: 0, satisfies: {hunger: 6}}
