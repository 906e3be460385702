character:
  name: Blue 13
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/6-1/
