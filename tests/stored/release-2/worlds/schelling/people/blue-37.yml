character:
  name: Blue 37
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/8-8/
