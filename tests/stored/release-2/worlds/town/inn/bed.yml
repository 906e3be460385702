object:
  name: Bed
  emoji: 🛏️
  description: There is always room for one more.
  portable: false
  advertisements:
    SLEEP: {score: 5, satisfies: {energy: 6}, response: You wake refreshed.}
