character:
  name: Jo
  emoji: 🐨
  prototype: SIM.yml
  location: square/
  needs: {hunger: 6}
