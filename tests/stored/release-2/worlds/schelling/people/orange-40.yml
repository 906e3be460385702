character:
  name: Orange 40
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/8-2/
