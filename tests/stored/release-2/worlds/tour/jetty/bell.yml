object:
  name: Fog Bell
  emoji: 🔔
  description: It is bolted to a post, and green with age.
  portable: false
  advertisements:
    RING:
      score: 80
      description: Let them know that you have come
      response: The note rolls out over the water. Indoors, something puts a kettle on.
