name: Menu
portable: false
menu:
  - {name: Bun, price: 1, type: food}
  - {name: Cider, price: 1, type: drink}
  - {name: Straw Hat, price: 3}
