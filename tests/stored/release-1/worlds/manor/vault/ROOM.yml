room:
  name: Vault
  is_dark: true
  stack_limit: 10
  exits:
    up: ../hall/
