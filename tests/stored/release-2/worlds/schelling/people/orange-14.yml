character:
  name: Orange 14
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-8/
