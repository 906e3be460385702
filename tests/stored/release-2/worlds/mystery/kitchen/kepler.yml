character:
  name: Kepler
  emoji: 🐈
  aliases: [cat]
  pronouns: he/him
  description: A grey cat, who goes round the table in an ellipse.
  location: kitchen/
  greeting: Mrrp. (He saw everything, and is not going to tell you.)
  on_tick:
    do:
      - chance: 0.15
        then: {tell: "Kepler passes your ankles, at his closest approach."}
  actions:
    PET:
      response: He permits it.
    STROKE:
      response: He permits it.
