object:
  name: Urn
  cups: 2
  portable: false
  actions:
    POUR:
      score: 70
      guard: cups > 0
      satisfies: {thirst: 3}
      do:
        - add: {cups: -1}
        - spawn: {name: Tea, hot: true}
        - say: Mind, it's hot.
        - run: get tea
        - if: cups == 0
          then: {set: {state: empty}}
          else: {tell: There is more.}
    RUB:
      do:
        - add: {player.gold: 2}
        - set: {room.mood: bright, down.locked: true}
    KICK:
      do:
        - add: {cups: 5}
        - run: get chest
