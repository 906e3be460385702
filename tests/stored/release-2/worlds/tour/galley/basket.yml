# A thing from outside, and a room from inside.
object:
  name: Cat Basket
  emoji: 🧺
  type: [room, furniture]
  description: It is a good deal bigger once you are in it.
  portable: false
  zones:
    warm-corner:
      description: The part nearest the stove. It is taken.
