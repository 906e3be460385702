character:
  name: Dr Prewitt
  emoji: 👨‍🔬
  aliases: [prewitt, doctor]
  pronouns: he/him
  description: A round, pink guest from London. He squints, and there is a currant in his moustache.
  location: dome/
  greeting: '"Good morning, madam," he says to the telescope.'
  topics:
    last night:
      - aliases: [night, morning, light, yard]
        if: has_flag(prewitt_spoke)
        response: '"Crunch, flop, crunch, flop, all across the yard. Then a plop, from the bird bath."'
      - response: '"I slept like a child, and never left my room. Who says otherwise?"'
    plate: '"Steal it? I have three comets already. People have stopped asking me to dinner."'
    eyes:
      - aliases: [squint, spectacles, glasses]
        if: has_flag(prewitt_spoke)
        response: '"Never better. What a lot of dust there is."'
      - response: '"I have put my spectacles down somewhere. Somewhere perfectly innocent."'
    cake:
      hidden: true
      aliases: [currant, moustache, pantry]
      response: '"I am under doctor''s orders," he says. "My own."'
    default: '"Outside my field, I am glad to say."'
  accepts:
    spectacles:
      response: >
        "Ah. In the pantry, were they? Very well: I ate the cake. But I was at that window at six, and
        somebody crossed the yard with a flat parcel. I could not see who. Crunch, flop, they went,
        crunch, flop. On the way back, they dropped something in the bird bath."
      do:
        - flag: prewitt_spoke
  actions:
    ACCUSE:
      do:
        - end:
            lose: >
              Dr Prewitt's luggage is searched before the whole household. It holds half a plum cake.
              He writes to the Postmaster General, and you spend the spring sorting parcels.
