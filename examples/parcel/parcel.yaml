name: parcel

objects:
  parcel: {box: [0.08, 0.08, 0.04], mass: [0.15, 0.3], position: [0.44, 0, 0], position_scatter: 0.005}
  dock: {box: [0.2, 0.02, 0.03], position: [0.44, 0.09, 0], fixed: true, colour: gray}

states:
  in_lane:
  too_near: {objects: {parcel: {position: [0.32, 0, 0]}}}

sensing:
  tap: {function: "parcel_moves:tap"}

behaviours:
  nudge_away: {function: "parcel_moves:push", arguments: {start: [0.22, 0], end: [0.358, 0]}}
  nudge_left: {function: "parcel_moves:push", arguments: {start: [0.32, -0.08], end: [0.32, -0.045]}}

skills:
  dock_parcel:
    basic: {function: "parcel_moves:push", arguments: {start: [0.44, -0.08], end: [0.44, 0.01]}}
    success: {sensor: right.force_y, below: -6}  # The dock pushes back, through the parcel.
    referee: {parcel: {x: [0.4, 0.48], y: [0.03, 0.05]}}
