object:
  name: Oil Can
  tags: [tool, messy]
