room:
  name: Bundler
  batch_size: 2
  exits:
    next: ../van/
