character:
  name: Orange 36
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/9-0/
