character:
  name: Blue 11
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/6-8/
