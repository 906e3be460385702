# Owl is the host. She is wise and calm, and loves books.
character:
  name: Owl
  description: A grey owl in spectacles.
  location: parlour/
  responses:
    - trigger: [hello, welcome]
      response: Do come in. Ask these two about the race.
