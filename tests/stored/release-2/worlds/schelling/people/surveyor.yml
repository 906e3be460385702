character:
  name: Surveyor
  emoji: 🔭
  description: You. You belong to neither group, so nobody counts you.
  location: lookout/
