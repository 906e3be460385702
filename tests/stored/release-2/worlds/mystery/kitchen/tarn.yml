character:
  name: Mrs Tarn
  emoji: 👩‍🍳
  aliases: [tarn, cook]
  pronouns: she/her
  description: The cook stands between you and her kettle, with her arms folded.
  location: kitchen/
  lent: false
  greeting: '"Plates! There has been a real crime in this house, and nobody cares. My cake."'
  topics:
    cake:
      - aliases: [crime, pantry, prewitt, doctor]
        if: has_flag(prewitt_spoke) and not lent
        response: '"The Doctor? Him! And sending back his porridge!"'
        do:
          - tell: >
              She chooses a ladle, thoughtfully.
              "You are a good soul. Have the kettle, and warm yourself. It won't stay hot for long."
          - set: {lent: true}
          - spawn:
              name: Kettle
              emoji: 🫖
              aliases: [water]
              description: It is black, heavy and {warmth}.
              warmth: cold
              actions:
                HEAT:
                  do:
                    - if: room == kitchen and warmth == cold
                      then:
                        - set: {warmth: hot}
                        - tell: The kettle sings on the range.
                        - after: 8
                          then: [{set: {warmth: cold}}, {tell: The kettle has gone cold.}]
                      else: {tell: "Only a cold kettle needs heating, and only the kitchen has a range."}
                POUR:
                  score_if: warmth == hot
                  do:
                    - if: room == yard
                      then: {run: thaw bath}
                      else: {tell: Mrs Tarn would know. Keep it for something frozen.}
          - run: get kettle
          - run: heat kettle
      - if: lent
        response: '"He is having porridge for dinner. He is having it all week."'
      - response: '"Half a plum cake, out of that pantry, in the night. Find out who, and come and tell me."'
    kettle:
      - aliases: [water, hot water]
        if: lent
        response: '"If it goes cold, bring it back here and heat it."'
      - response: '"Nobody has so much as a cup of tea until I know about my cake."'
    last night:
      aliases: [night]
      response: '"I took the master his cocoa at midnight, and he was snoring fit to lift the dome."'
    ice house:
      aliases: [key, ice]
      response: '"The key was on that nail when I went to bed. What does anybody want with more ice?"'
    plate: '"If it is not one that you can eat off, it is not my department."'
    default: '"I have a dinner to get."'
  actions:
    ACCUSE:
      do:
        - end:
            lose: >
              Mrs Tarn takes off her apron, folds it, and gives notice. With no dinner in prospect, the
              household agrees that the whole affair is your fault. You walk down the hill.
