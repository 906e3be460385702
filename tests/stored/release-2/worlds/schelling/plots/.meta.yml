meta:
  type: system
  purpose: The grid. Its exits follow from its coordinates.
  requires_room_yml: false
