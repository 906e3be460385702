character:
  name: Orange 22
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/3-2/
