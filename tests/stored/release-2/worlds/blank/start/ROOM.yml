room:
  name: Start
  description: An empty room. Try dig north Garden, or create lamp.
