character:
  name: Blue 31
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-1/
