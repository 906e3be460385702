room:
  name: The Ice House
  lighting: none
  description: |
    Blocks of last year's pond glow red in the lantern light. In one corner the straw has been heaped
    up with great care, as if for an egg. The yard is south.
  exits:
    south: ../yard/
