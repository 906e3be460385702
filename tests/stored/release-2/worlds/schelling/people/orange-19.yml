character:
  name: Orange 19
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/4-4/
