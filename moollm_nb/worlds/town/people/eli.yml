character:
  name: Eli
  emoji: 🐘
  prototype: SIM.yml
  location: inn/
  needs: {hunger: 8}
