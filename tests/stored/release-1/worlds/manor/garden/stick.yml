object:
  name: Stick
  bounces: 0
  advertisements:
    CHASE: {score: 0, satisfies: {fun: 4}, do: [add: {bounces: 1}]}
