room:
  name: Dinghy
  emoji: ⛵
  description: Two oars and a bailer. Seal Rock is two strokes to the east.
  is_vehicle: true
  world_position: {x: 0, y: 0}  # DRIVE changes this.
