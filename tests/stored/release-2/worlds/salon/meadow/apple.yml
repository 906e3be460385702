object:
  name: Apple
  emoji: 🍎
  description: A windfall, hardly bruised.
  actions:
    POCKET:
      description: Nobody is looking.
      # An effect is prose. Only a model can turn it into commands.
      effect: You get the apple.
