character:
  name: Orange 25
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/9-6/
