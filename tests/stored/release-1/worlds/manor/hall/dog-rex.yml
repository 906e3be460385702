character:
  name: Rex
  location: hall/
  autonomous: true
  needs: {hunger: 30, fun: 50}
  decay: {hunger: 7, fun: 9}
  interests: [lap, chase]
