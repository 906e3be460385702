object:
  name: Spectacles
  emoji: 👓
  aliases:
    - glasses
  description: Very thick, rather sticky, and made in London.
