character:
  name: Orange 30
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/3-6/
