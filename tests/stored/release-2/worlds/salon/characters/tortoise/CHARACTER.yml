# Tortoise is patient and dry. She thinks that slow and steady is best.
character:
  name: Tortoise
  description: An old tortoise with a medal on her shell.
  location: parlour/
  responses:
    - trigger: nap
      response: It lasted four hours.
    - trigger: secret
      response: I never stop. That is all there is to it.
