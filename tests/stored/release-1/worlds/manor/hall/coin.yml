object: {name: Coin, year: 1901}
