character:
  name: Orange 24
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/2-7/
