character:
  name: Orange 21
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/5-9/
