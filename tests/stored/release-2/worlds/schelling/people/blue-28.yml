character:
  name: Blue 28
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/0-6/
