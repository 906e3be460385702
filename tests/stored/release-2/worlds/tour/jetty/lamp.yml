object:
  name: Storm Lamp
  emoji: 🏮
  type: light_source
  description: A tin lamp with a wire handle. It smells of paraffin.
  state: off
  advertisements:
    POLISH:
      score: 35
      description: Rub the salt off the glass
      response: No genie, but now you can see your face in it.
