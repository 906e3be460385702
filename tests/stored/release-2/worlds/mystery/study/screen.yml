object:
  name: Fire Screen
  emoji: 🔥
  aliases: [fire, hearth, fireplace]
  portable: false
  description: Saturn, in needlework. It has been pushed so close to the fire that the rings are browning.
  searched: false
  actions:
    SEARCH:
      do:
        - if: searched
          then: {tell: There is only the fire.}
        - if: not searched and not has_flag(saw_tracks)
          then: {tell: '"Are you cold?" says the Professor. You would need a better reason than that.'}
        - if: not searched and has_flag(saw_tracks)
          then:
            - tell: You drop your pencil, and go after it. Behind the screen, a carpet slipper is steaming.
            - set: {searched: true}
            - spawn:
                name: Slipper
                emoji: 🥿
                description: A huge right slipper, slit to fit a bandage. It is soaked, with straw on the sole.
            - run: get slipper
