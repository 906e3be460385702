character:
  name: Blue 19
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/1-4/
