room:
  name: Lost Property
