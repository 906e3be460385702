object:
  name: Quill
