card:
  name: Goblin
  goal: Find the gold
  parameters: {depth: 1}
