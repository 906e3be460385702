character:
  name: Orange 11
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/5-5/
