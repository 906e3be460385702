object:
  name: Bird Bath
  emoji: ⛲
  aliases: [ice]
  portable: false
  description: "{look}"
  look: It is frozen solid. An iron key lies at the bottom, like a fish in aspic.
  frozen: true
  actions:
    BREAK:
      response: You try your heel on it. It would take hot water.
      guard: frozen
    THAW:
      aliases: [melt]
      do:
        - if: frozen and has(kettle) and kettle.warmth == hot
          then:
            - tell: The ice groans, clouds, and lets go of the key.
            - set: {frozen: false, look: A robin is having the bath of its life.}
            - spawn: {name: Key, emoji: 🗝️, description: Its label says ICE HOUSE.}
          else: {tell: "It takes hot water, and some ice to pour it on."}
