character:
  name: Orange 16
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/9-2/
