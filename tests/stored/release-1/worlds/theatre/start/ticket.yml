name: Ticket
seat: 12
