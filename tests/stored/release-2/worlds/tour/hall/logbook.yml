object:
  name: Logbook
  emoji: 📖
  description: Ninety years of weather, in very even handwriting.
  advertisements:
    READ:
      score: 75
      description: Turn to the last page
      response: Wind westerly. One visitor. Told them that exit goes back the way they came.
