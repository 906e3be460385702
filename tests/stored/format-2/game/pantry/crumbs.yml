object:
  name: Crumbs
  emoji: 🍰
  aliases: [cake, tin, cake tin]
  portable: false
  description: A drift of them, round an empty tin. Something glints behind it, if you cared to search.
  searched: true
  actions:
    SEARCH:
      do:
        - if: searched
          then: {tell: You find a currant.}
          else:
            - tell: Behind the tin is a pair of gold spectacles. You pocket them.
            - set: {searched: true}
            - spawn:
                name: Spectacles
                emoji: 👓
                aliases: [glasses]
                description: Very thick, rather sticky, and made in London.
            - run: get spectacles
