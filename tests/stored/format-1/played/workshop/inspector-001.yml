activation:
  card: The Inspector
  instance_id: inspector-001
  parameters:
    thorough: true
  state: {}
  goals:
    - Count the steps to the top of the tower
  return_value: null
  name: The Inspector
  description: Play this card with ACTIVATE, and it stays in the room until you COMPLETE it.
