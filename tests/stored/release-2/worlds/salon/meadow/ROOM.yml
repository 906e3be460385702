room:
  name: The Meadow
  description: Long grass on the last warm day of autumn.
  context:
    - Winter is coming, and food will be scarce.
  exits:
    west: ../garden/
