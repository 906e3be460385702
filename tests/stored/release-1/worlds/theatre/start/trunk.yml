object:
  name: Trunk
  contents:
    - {file: wig.yml}
    - cloak
