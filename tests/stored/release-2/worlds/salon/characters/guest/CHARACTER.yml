character:
  name: Guest
  description: You, in your good coat.
  location: parlour/
