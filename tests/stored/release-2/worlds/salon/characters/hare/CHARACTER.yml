# Hare is boastful and always in a hurry. He thinks that fast is best.
character:
  name: Hare
  description: A lean hare who cannot sit still.
  location: parlour/
  responses:
    - trigger: [race, won]
      response: I was miles ahead! I only stopped for a nap.
