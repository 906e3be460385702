object:
  name: Spyglass
  description: Three brass tubes, one inside another, like rooms.
