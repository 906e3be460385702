room:
  name: Annexe
  exits:
    south: ../workshop/
