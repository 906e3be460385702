object:
  name: Spanner
  tags: [tool]
