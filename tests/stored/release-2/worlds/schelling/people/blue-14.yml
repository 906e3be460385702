character:
  name: Blue 14
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/9-5/
