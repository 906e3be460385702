# A mystery in eight rooms. Play it before you read on: every file here gives something away.
#   %world play mystery --game
adventure:
  name: The Comet Plate

navigation:
  starting_room: hall/

goals:
  - id: photographer
    description: Learn what happened in the dome last night
    points: 20
    when: has_flag(marlow_spoke)
    hints:
      - Ask the Professor about last night. Then see whether anything written down agrees with him.
      - There is a weather book in the library.
      - "Type: read weather book, and then: ask marlow about weather"
  - id: witness
    description: Find a witness
    points: 15
    when: has_flag(prewitt_spoke)
    hints:
      - Somebody else was up early, and left something behind.
      - Search the pantry. Who is squinting this morning?
      - "Type: search crumbs, and then, in the dome: give spectacles to prewitt"
  - id: plate
    description: Recover the plate
    points: 25
    when: has(plate)
    hints:
      - Follow the tracks in the yard, and look in the bird bath.
      - Hot water melts ice. Mrs Tarn will lend her kettle once she knows about her cake.
      - "In the yard: pour kettle, get key, unlock north. Take a lit lantern in, and search the straw."
  - id: proof
    description: Match the tracks
    points: 15
    when: has(slipper)
    hints:
      - Whatever made those tracks will be wet, and somebody will want it dry.
      - "Follow the tracks. Then, in the study: search screen"
  - id: thief
    description: Name the thief
    points: 25
    when: has_flag(thief_named)
    hints:
      - Who was drying a slipper? Go to them with the slipper and the plate.
      - "In the study: accuse venn"
