room:
  name: Office
  access:
    requires: pass AND staff
  relationships:
    player: {visits: 2}
  world_position: {x: 0, y: 0}
  exits:
    west: ../start/
