object:
  name: Kettle
  emoji: 🫖
  description: Dented, and always just about to boil.
  portable: false
  cups: 3
  advertisements:
    BREW:
      score: 60
      description: Make a mug of tea
      guard: cups > 0
      do:
        - add: {cups: -1}
        - spawn: {name: Mug of Tea, description: Strong enough to stand the spoon in.}
    FILL:
      score: 10
      description: Top it up from the rain barrel
      score_if: cups == 0
      score_bonus: 70
      do:
        - set: {cups: 3}
