character:
  name: Blue 9
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-3/
