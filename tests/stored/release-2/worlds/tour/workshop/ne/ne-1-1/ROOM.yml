# A storage cell. Its exits are automatic: dig north or east from here to add more.
room:
  name: First Shelf
  type: [grid-cell, storage]
  description: The corner of a store that is as big as it ever needs to be.
