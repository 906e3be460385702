character:
  name: Miss Marlow
  emoji: 👩‍🏫
  aliases: [marlow, ines, miss]
  pronouns: she/her
  description: Ines Marlow is paid sixpence an hour to do the sums. She has chilblains, and keeps yawning.
  location: library/
  greeting: '"I am only the computer," she says, keeping a finger on her place. "I am not allowed in the dome."'
  topics:
    last night:
      aliases: [night, photograph]
      response: '"The Professor says that we were all in bed, so I suppose that I was."'
    weather:
      - aliases: [snow, sky, book, weather book, cloud]
        if: has_flag(read_weather)
        response: >
          "No, nobody could have photographed a star at eleven." She puts down her pen.
          "It cleared at half past one. I knocked and knocked, and he snored. So I did it myself, and
          signed the margin, as one should. I never saw what was on it. If you tell, I shall lose my place."
        do:
          - flag: marlow_spoke
      - response: '"It is all in the book. The book never says what it is told to."'
    plate: '"Whoever makes an exposure signs the margin, in diamond point. It cannot be rubbed out."'
    comet: '"It will be back in four hundred and six years. I have checked that twice."'
    professor:
      aliases: [venn, gout]
      response: '"He was kind to me, before the gout. He has not had two boots on since November."'
    default: '"I could not say, without the figures."'
  actions:
    ACCUSE:
      do:
        - end:
            lose: >
              Miss Marlow blots her last column, and goes to pack. She shares your sledge, and looks at
              the sky all the way down. It comes to you at the bottom of the hill that her boots were dry.
