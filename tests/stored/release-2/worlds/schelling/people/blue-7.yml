character:
  name: Blue 7
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/0-7/
