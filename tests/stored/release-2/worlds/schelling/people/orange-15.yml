character:
  name: Orange 15
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/8-6/
