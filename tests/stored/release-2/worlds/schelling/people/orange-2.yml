character:
  name: Orange 2
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/0-4/
