room:
  name: Library
  description: Finished articles collect in the inbox. NEXT puts one on the shelf.
