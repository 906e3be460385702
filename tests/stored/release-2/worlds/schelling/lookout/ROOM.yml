room:
  name: Lookout
  description: From this tower you can see all hundred plots. Read the census, TICK, and read it again.
  access: {who_allowed: [player]}  # Or a resident would find it free, and move in.
  exits:
    down: ../plots/0-0/
