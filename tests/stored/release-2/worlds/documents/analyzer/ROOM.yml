room:
  name: Analyzer
  description: Another script counts the words, and a rule sorts the notes from the articles.
  script: analyze.py
  routing_rules:
    - {if: length < 20, throw_to: notes}
    - default: library
  exits:
    library: ../library/
    notes: ../notes/
