# The drawer experiment, with a robot that is told neither the states nor how many there are.
name: drawer_unlabelled
like: drawer
unlabelled: true
budget: 300
