room:
  name: Chute
  description: Finished gears drop in here, and do not stay.
  logistics:
    mode: active-provider  # It pushes its goods out, to storage if nobody asks.
  stacks:
    gear: 0
