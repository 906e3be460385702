character:
  name: Tib
  location: study/
  autonomous: true
  needs: {hunger: 3, fun: 3}
  interests: [lap, chase]
