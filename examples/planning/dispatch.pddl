(define (domain dispatch)
  (:requirements :strips :typing)
  (:types item)
  (:predicates (too-near ?i - item) (in-lane ?i - item) (docked ?i - item))
  (:action bring-to-lane
    :parameters (?i - item)
    :precondition (too-near ?i)
    :effect (and (not (too-near ?i)) (in-lane ?i)))
  (:action dock
    :parameters (?i - item)
    :precondition (in-lane ?i)
    :effect (and (not (in-lane ?i)) (docked ?i))))
