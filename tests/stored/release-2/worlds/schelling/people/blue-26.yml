character:
  name: Blue 26
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/1-3/
