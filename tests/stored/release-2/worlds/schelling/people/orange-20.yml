character:
  name: Orange 20
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/9-1/
