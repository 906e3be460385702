room:
  name: Parser
  description: A script splits each document into a title and its words.
  script: parse.py  # It is given the document's path, and what it prints goes on.
  exits:
    next: ../analyzer/
