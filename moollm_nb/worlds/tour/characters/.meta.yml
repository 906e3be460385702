meta:
  type: system
  purpose: Where the characters' files live, wherever the characters walk
  requires_room_yml: false
