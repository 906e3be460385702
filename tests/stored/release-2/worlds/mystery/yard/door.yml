object:
  name: Door
  emoji: 🚪
  aliases: [keyhole]
  portable: false
  description: The ice house has a stout door, and a large keyhole. Its step has been trodden today.
  actions:
    OPEN:
      do:
        - if: has(key)
          then: {run: unlock north}
          else: {tell: It is locked.}
