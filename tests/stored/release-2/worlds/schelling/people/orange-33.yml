character:
  name: Orange 33
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/7-9/
