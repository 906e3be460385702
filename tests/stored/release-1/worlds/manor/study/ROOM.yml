room:
  name: Study
  visits: 0
  exits:
    south: ../hall/
  on_enter: {do: [add: {visits: 1}]}
  on_exit: {do: [set: {tidy: false}]}
  on_item_added: Something thumps onto the desk.
  logistics:
    mode: requester
    request_list:
      - {tags: [fuel], count: 3, priority: high}
      - {item: quill, count: 1}
