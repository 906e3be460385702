character:
  name: Blue 20
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/3-7/
