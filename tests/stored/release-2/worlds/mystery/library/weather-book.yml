object:
  name: Weather Book
  emoji: 📖
  aliases: [book, instrument]
  portable: false
  description: It lies open at last night's page, which you could read.
  actions:
    READ:
      response: |
        Dusk to 1.30: thick cloud, snow.
        1.30 to 2.45: clear.
        2.45 to 5.30: thick cloud, snow.
        Since 5.30: no snow. Thaw at six, then hard frost.
      do:
        - flag: read_weather
