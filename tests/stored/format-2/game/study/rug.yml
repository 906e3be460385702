object:
  name: Rug
  emoji: 🧶
  aliases: [foot, feet, knees]
  portable: false
  description: A tartan rug, pulled down with care to cover the Professor's feet. One is much the bigger.
  actions:
    SEARCH:
      response: '"Messenger," says the Professor, "you forget yourself."'
