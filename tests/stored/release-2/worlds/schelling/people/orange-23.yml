character:
  name: Orange 23
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/9-8/
