room:
  name: Uploads
  description: Documents land in this room's inbox. It has no processor, and just passes them on.
  exits:
    next: ../parser/
