object:
  name: Bench
  emoji: 🪑
  description: A good place to be seen.
  portable: false
  advertisements:
    REST: {score: 5, satisfies: {energy: 2, social: 1}, response: You watch the town go by.}
