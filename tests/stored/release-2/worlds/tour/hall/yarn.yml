object:
  name: Ball of Yarn
  emoji: 🧶
  advertisements:
    CHASE: {score: 0, satisfies: {fun: 5}, response: It very nearly gets away.}
