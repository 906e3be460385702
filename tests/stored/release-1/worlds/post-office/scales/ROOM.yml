room:
  name: Scales
  exits:
    next: ../sorter/
    errors: ../lost/
