object:
  name: Straw
  emoji: 🌾
  aliases: [heap, corner]
  portable: false
  description: A hammer lies beside it. It has not been used.
  searched: false
  actions:
    SEARCH:
      do:
        - if: searched
          then: {tell: Only straw.}
          else:
            - tell: Your fingers meet an edge of glass. You lift it out, and it is whole.
            - set: {searched: true}
            - spawn:
                name: Plate
                emoji: 🌌
                aliases: [glass, margin, comet]
                description: |
                  A thousand black stars, and among them one smudge with a tail.
                  Scratched in the margin: "2.10 a.m. I.M."
            - run: get plate
