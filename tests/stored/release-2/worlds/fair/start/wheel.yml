name: Wheel
portable: false
spins: 0
actions:
  SPIN:
    do:
      - add: {spins: 1}
      - {chance: "{params.luck}", then: {score: 5}, else: {add: {player.gold: -1}}}
      - {after: 2, then: {spawn: Rosette}}
  GUESS:
    parameters: [number]
    do:
      - {if: number == spins, then: {end: {win: You guessed it.}}, else: {flag: wrong}}
