container:
  inherits: {is_dark: true}
