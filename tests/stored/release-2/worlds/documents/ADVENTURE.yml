# A document pipeline. Drop any text file in uploads/inbox/, then: %world trust, and %room run
adventure:
  name: The Reading Room

navigation:
  starting_room: uploads/
