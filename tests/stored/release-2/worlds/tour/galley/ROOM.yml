room:
  name: The Galley
  description: A kitchen cut to fit the curve of the wall. It is the warmest room on the island.
  exits:
    east: ../hall/
  logistics:  # On a TICK, a bot brings what this room lacks.
    mode: requester
    request_list:
      - {item: biscuit, count: 6}
