character:
  name: Blue 18
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/7-2/
