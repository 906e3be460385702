# Ore becomes ingots, and ingots become gears. Try: tick 10, logistics, why ingot
adventure:
  name: The Gear Works

navigation:
  starting_room: yard/
