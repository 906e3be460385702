object:
  name: Boot Rack
  emoji: 🥾
  aliases: [boots, clogs, galoshes]
  portable: false
  description: |
    The cook's clogs, a small pair of button boots, and some London galoshes, all dry.
    At the end, one large left boot is drying, stuffed with newspaper. It has no partner.
