room:
  name: The Cellar
  description: |
    Barrels stand in a ring, and the sea knocks politely on the wall.
    One part of the wall sounds hollow. It might repay a search.
  lighting: none  # Without a lit lamp you can move here, but not see.
  exits:
    up: ../
  logistics: {mode: passive-provider}
  stacks:
    biscuit: 40  # Try: get 5 biscuit
