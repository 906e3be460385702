object:
  name: Toolbox
  emoji: 🧰
  description: This container is a folder, and what it holds is the files in it.
