character:
  name: Orange 34
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/0-3/
