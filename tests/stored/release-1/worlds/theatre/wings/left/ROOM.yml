room:
  name: Left Wing
  exits:
    south: ../../start/
