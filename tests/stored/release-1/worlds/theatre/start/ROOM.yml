room:
  name: Foyer
  landed: 0
  on_item_added: {do: [add: {landed: 1}]}
  exits:
    - {name: north, to: ../wings/left/}
    - {name: east, destination: $ADVENTURE/office/}
  regions:
    stage:
      description: Bare boards.
  zones:
    corner:
      description: Dusty.
