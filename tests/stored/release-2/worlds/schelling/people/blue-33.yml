character:
  name: Blue 33
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/7-3/
