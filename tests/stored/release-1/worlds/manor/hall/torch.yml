# Saved on Windows.
object:
  name: Torch
  type: light_source
  state: off  # For now.
