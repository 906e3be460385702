room:
  name: Depot
  type: storage
  description: Whatever nobody asked for is kept here.
  stack_limit: 500
  exits:
    north: ../yard/
