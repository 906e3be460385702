character:
  name: Blue 34
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/3-4/
