character:
  name: Gus
  emoji: 🐷
  prototype: SIM.yml
  location: square/
  needs: {hunger: 3}
