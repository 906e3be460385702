object:
  name: Spyglass
  emoji: 🔭
  description: Three brass tubes, one inside another, like rooms.
