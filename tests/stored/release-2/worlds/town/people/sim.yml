# What every Sim has in common. Each names this file as its prototype, and may differ from it.
sim:
  autonomous: true
  tags: [sim]
  needs: {hunger: 7, social: 7, energy: 7}  # 10 is a need that is fully met.
  decay: {hunger: 1, social: 0.5, energy: 0.25}
  advertisements:
    CHAT: {score: 5, satisfies: {social: 3}, response: You talk about the weather.}
