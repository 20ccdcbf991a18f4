planning:
  domain: dispatch.pddl
  problem: one_parcel.pddl
  operators:
    bring-to-lane: nudge_away
    dock: dock_parcel
  states:
    (in-lane parcel): in_lane
    (too-near parcel): too_near
  goals:
    ready: (in-lane parcel)
