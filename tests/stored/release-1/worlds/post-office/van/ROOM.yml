room:
  name: Van
