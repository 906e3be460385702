object:
  name: Programme
  description: Soirée à l'opéra
  price: 2
