object:
  name: Bubble
  actions:
    POP: {do: [remove: self]}
