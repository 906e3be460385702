character:
  name: Blue 21
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/2-2/
