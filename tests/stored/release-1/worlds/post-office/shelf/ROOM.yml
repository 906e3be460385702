room:
  name: Shelf
  arrivals: 0
  on_item_added: {do: [add: {arrivals: 1}]}
