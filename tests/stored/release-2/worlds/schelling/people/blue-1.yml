character:
  name: Blue 1
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/3-5/
