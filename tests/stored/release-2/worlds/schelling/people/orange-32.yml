character:
  name: Orange 32
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/5-4/
