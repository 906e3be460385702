object:
  name: Rain Gauge
  emoji: 🌧️
  description: It reads {params.rain}. To change the weather, type param rain 5.
  portable: false
