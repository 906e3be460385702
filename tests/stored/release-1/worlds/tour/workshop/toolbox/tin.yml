object:
  name: Tobacco Tin
  description: This container is one file, and what it holds is written inside it.
  contents:
    - name: Fish Hook
      tags: [tool]
    - name: Matchbox
      contents: [match]
