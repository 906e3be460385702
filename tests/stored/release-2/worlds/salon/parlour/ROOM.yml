room:
  name: The Parlour
  description: Three armchairs around a low fire.
  context:
    - Long ago Tortoise beat Hare in a race, and they still argue about it.
  conversation:
    begin: Welcome the guest.
  exits:
    south: ../garden/
