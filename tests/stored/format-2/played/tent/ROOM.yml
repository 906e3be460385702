room:
  name: The Tent
  exits:
    south: {destination: ../start/}
  npcs:
    juggler:
      name: Juggler
      autonomous: true
      on_tick: {do: {chance: 0.3, move: exit}}
