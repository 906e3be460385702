character:
  name: Blue 22
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/8-3/
