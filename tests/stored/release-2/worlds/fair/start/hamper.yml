name: Hamper
type: container
contents:
  - {name: Apple, type: food}
  - {name: Pear, type: food}
  - {name: Plum, type: food}
  - {name: Fig, type: food}
  - {name: Milk, type: drink}
  - {name: Juice, type: drink}
  - {name: Water, type: drink}
  - {name: Tea, type: drink}
