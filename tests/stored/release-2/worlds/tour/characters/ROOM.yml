room:
  name: The Dressing Room
  type: personas
  description: Each character's file lives here, wherever the character has walked to.
  exits:
    out: ../hall/
