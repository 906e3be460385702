object:
  name: Tobacco Tin
  emoji: 🥫
  description: This container is one file, and what it holds is written inside it.
  contents:
    - name: Fish Hook
      emoji: 🪝
      tags: [tool]
    - name: Matchbox
      emoji: 🔥
      contents: [match]
