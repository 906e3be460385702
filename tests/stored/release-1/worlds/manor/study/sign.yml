object:
  name: Sign
  description: "Quiet" it says.
  size: 1
  size: 2
