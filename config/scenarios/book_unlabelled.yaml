# The book experiment, with a robot that is told neither the states nor how many there are.
name: book_unlabelled
like: book
unlabelled: true
budget: 200
