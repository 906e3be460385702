character:
  name: Orange 26
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/3-1/
