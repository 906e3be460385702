object:
  name: Telescope
  emoji: 🔭
  aliases: [seat, rack]
  portable: false
  description: Eighteen feet of brass, still pointing at Perseus. A hairpin is holding the shutter open.
