character:
  name: Bob
  location: hall/
  responses:
    - trigger: hello
      response: Good day.
