character:
  name: Blue 16
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/9-9/
