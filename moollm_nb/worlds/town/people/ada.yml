character:
  name: Ada
  emoji: 🦊
  prototype: SIM.yml
  location: square/
  needs: {hunger: 9}
