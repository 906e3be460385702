room:
  name: The Cave
  lighting: none
  grue_safe: false
  exits:
    up: {destination: ../start/}
