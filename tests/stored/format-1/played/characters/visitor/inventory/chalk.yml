object:
  name: Chalk
  description: A stub.
