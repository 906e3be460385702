room:
  name: Garden
  description: What grows here goes to the fridge. The more rain, the more grows.
  exits:
    west: ../kitchen/
    south: ../park/
