room:
  name: The Dome
  description: |
    The great telescope leans up into the cold. The observer's seat has been cranked as high as it
    will go, to suit somebody short. The plate rack is empty. The stair goes down.
  exits:
    down: ../hall/
