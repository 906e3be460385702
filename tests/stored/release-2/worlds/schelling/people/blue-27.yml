character:
  name: Blue 27
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-7/
