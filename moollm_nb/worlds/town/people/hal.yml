character:
  name: Hal
  emoji: 🐹
  prototype: SIM.yml
  location: inn/
  needs: {hunger: 10}
