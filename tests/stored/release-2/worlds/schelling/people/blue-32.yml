character:
  name: Blue 32
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/2-5/
