object:
  name: Cushion
  emoji: 🛋️
  advertisements:
    NAP: {score: 0, satisfies: {energy: 5}, response: Just five minutes.}
