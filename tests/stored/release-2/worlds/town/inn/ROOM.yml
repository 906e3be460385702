room:
  name: Inn
  description: Where the town sleeps.
  exits:
    east: ../square/
