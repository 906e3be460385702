character:
  name: The Messenger
  emoji: 🧑
  description: You carry telegrams for the Post Office, and you notice things.
  location: hall/
  minutes: 120  # Until noon. Each thing that you do takes one.
  on_tick:
    do:
      - add: {minutes: -1}
      - if: minutes == 60
        then: {tell: The hall clock strikes eleven.}
      - if: minutes == 15
        then: {tell: Harness bells. The driver is putting the pony to the sledge.}
      - if: minutes == 0
        then:
          end:
            lose: >
              The clock strikes noon, and the sledge takes you down the hill with the Professor's
              telegram in your satchel. It is Comet Venn in all the papers. The plate is never seen again.
