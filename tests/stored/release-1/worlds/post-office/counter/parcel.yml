object:
  name: Parcel
  weight: 9
