card:
  name: The Inspector
  emoji: 🕵️
  description: Play this card with ACTIVATE, and it stays in the room until you COMPLETE it.
  goal: Count the steps to the top of the tower
  parameters: {thorough: true}
