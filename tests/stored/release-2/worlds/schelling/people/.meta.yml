meta:
  type: system
  purpose: Where the characters' files live
  requires_room_yml: false
