character:
  name: Professor Venn
  emoji: 👴
  aliases: [professor, venn]
  pronouns: he/him
  description: The Director sits deep in his chair, with a rug over his knees. He does not look as if he has slept.
  location: study/
  greeting: '"You are here to carry a telegram," he says, "but ask, if you must."'
  topics:
    plate: '"I developed it at five, and stood it in the rack in the dome. At breakfast it was gone."'
    last night:
      aliases: [night, photograph]
      response: '"I made the exposure myself, at eleven. A perfect sky. The others were all in bed."'
    comet: '"Forty years I have looked for one," he says. "Forty years, and it had to come last night."'
    suspects:
      aliases: [thief, prewitt, doctor]
      response: '"Prewitt has found three comets, and cannot bear anybody else to have one. Try him."'
    rug:
      hidden: true
      aliases: [foot, gout, yard, tracks, boot]
      response: '"A touch of stiffness. I have not been out of doors since Christmas." He tucks the rug in.'
    marlow:
      hidden: true
      response: '"She does the arithmetic. She is very exact." He seems to wish that she were not.'
    weather:
      hidden: true
      aliases: [snow, sky, weather book]
      response: '"Did I say eleven? One loses count of the hours. I will not be cross-examined by a postman."'
    default: '"That has no bearing."'
  accepts:
    plate:
      response: He holds it up to the window, and reads the margin for a long time.
      do:
        - end:
            lose: >
              "My poor hands," says Professor Venn, and opens them. Glass is a brittle sort of evidence.
              It is Comet Venn in all the papers, and you are thanked for your trouble.
  actions:
    ACCUSE:
      do:
        - if: not has(plate)
          then: {tell: '"Of stealing my own discovery? Find the plate, and we shall see who looks foolish."'}
        - if: has(plate) and not has(slipper)
          then: {tell: '"Anybody might have put it there. Can you show that I left this chair?"'}
        - if: has(plate) and has(slipper)
          then:
            - flag: thief_named
            - end:
                win: >
                  You stand the slipper on his desk, and the plate beside it, margin up. "I slept," he says
                  at last. "The one clear hour of the winter, and I slept. I took it out there to break it,
                  and it was too beautiful." He asks for a fresh form, and writes it himself.
                  You go down the hill with eight words in your satchel:
                  NEW COMET. DISCOVERER INES MARLOW. PLATE FOLLOWS. VENN.
