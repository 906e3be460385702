# Every room from here down inherits these. Try: examine here
container:
  inherits:
    height: 120 steps
  ambient:
    sound: wind in the railings
