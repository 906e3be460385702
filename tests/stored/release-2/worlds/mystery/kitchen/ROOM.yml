room:
  name: The Kitchen
  description: |
    The only warm room on the hill. The pantry is east and the hall south, and the back door leads
    north to the yard.
  exits:
    south: ../hall/
    east: ../pantry/
    north: ../yard/
