object: {name: Coin, year: 1066}
