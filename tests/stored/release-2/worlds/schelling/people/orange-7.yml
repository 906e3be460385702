character:
  name: Orange 7
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/4-8/
