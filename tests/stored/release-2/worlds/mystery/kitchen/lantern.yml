object:
  name: Lantern
  emoji: 🏮
  aliases: [lamp]
  type: light_source
  state: off
  description: It has red glass, to spare an astronomer's eyes. Somebody has used it today.
