character:
  name: Orange 18
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/2-1/
