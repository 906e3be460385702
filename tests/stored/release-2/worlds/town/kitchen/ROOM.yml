room:
  name: Town Kitchen
  description: One long table, and one fridge for everybody.
  exits:
    south: ../square/
    east: ../garden/
