adventure:
  name: The Fair
  activation: random
  parameters:
    luck: {default: 0.5, min: 0, max: 1, step: 0.1}
