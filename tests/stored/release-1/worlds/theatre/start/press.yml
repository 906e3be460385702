object:
  name: Press
  actions:
    - {action: CRANK, do: [spawn: ticket.yml, spawn: Poster]}
