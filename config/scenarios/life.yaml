# One table with the book, a drawer and toys. Nothing here tells the robot which states there are,
# what a behaviour does, or when a skill works.
name: life
rig: iiwa14_wide
budget: 800

# For the simulators' partner alone. Each placement draws new specimens and new poses.
objects:
  drawer:
    description: drawer.urdf.xacro
    fixed: true
    position: [0.53, -0.7, 0]
    yaw: -1.2208
    position_scatter: 0.007
    yaw_scatter: 0.04
    vary:
      width: [0.29, 0.3]
      length: 0.3
      handle_gap: [0.054, 0.06]  # Long enough to lie under the far edge of a book that is lowered.
      mass: [0.3, 0.7]
      runner_friction: [2, 5]  # Newtons.
      floor_friction: [0.3, 0.7]
  book:
    description: book.urdf.xacro
    position: [0.51, 0, 0]
    position_scatter: [0.07, 0.14]
    yaw_scatter: 0.14
    vary:
      length: [0.2, 0.235]
      width: [0.14, 0.16]
      thickness: [0.036, 0.044]
      mass: [0.4, 0.6]
      cover_friction: [0.7, 1.1]
      page_friction: [0.08, 0.16]
      table_friction: [0.3, 0.5]
  toy_1: &toy  # The tower's ring of five, as far from the left arm as that is from the right.
    description: toy.urdf.xacro
    position: [0.625, 0.573, 0]
    position_scatter: 0.008
    yaw_scatter: 3.1416
    vary: {kind: [0, 5], length: [0, 1], width: [0, 1], height: [0, 1],
           mass: [0.08, 0.2], friction: [0.5, 0.8]}
  toy_2: {<<: *toy, position: [0.404, 0.704, 0]}
  toy_3: {<<: *toy, position: [0.505, 0.469, 0]}
  toy_4: {<<: *toy, position: [0.562, 0.719, 0]}
  toy_5: {<<: *toy, position: [0.369, 0.55, 0]}

# For the partner and the referee alone. Each placement takes one from each group.
layouts:
  book:
    spine_right:
      objects: {book: {yaw: 0}}
      referee:  # Flat on the table, and within 30 degrees.
        book: &lying {yaw: [-0.5236, 0.5236], z: [-0.005, 0.005], max_tilt: 0.05}
    spine_far:
      objects: {book: {yaw: 1.5708}}
      referee: {book: {<<: *lying, yaw: [1.0472, 2.0944]}}
    spine_left:
      objects: {book: {yaw: 3.1416}}
      referee: {book: {<<: *lying, yaw: [2.618, 3.6652]}}
    spine_near:
      objects: {book: {yaw: -1.5708}}
      referee: {book: {<<: *lying, yaw: [-2.0944, -1.0472]}}
    stowed:
      fresh: false
      objects:
        book: {relative_to: drawer/tray, position: [0, 0, 0], position_scatter: 0.012, yaw_scatter: 0.06}
      referee: &stowed
        book: {relative_to: drawer/tray, x: [-0.08, 0.08], y: [-0.08, 0.08], z: [-0.005, 0.005],
               max_tilt: 0.05}
  drawer:
    closed:
      referee: {drawer: {joints: {slide: [null, 0.005]}}}
    open:
      objects: {drawer: {joints: {slide: [0.27, 0.28]}}}
      referee: {drawer: {joints: {slide: [0.25, null]}}}
  toys:
    two:  # Far enough apart to be poked.
      fresh: false
      objects:
        toy_1: {position: [0.537, 0.48, 0]}
        toy_2: {position: [0.471, 0.731, 0]}
        toy_3: &absent {present: false}
        toy_4: *absent
        toy_5: *absent
    three: {objects: {toy_4: *absent, toy_5: *absent}}
    four: {objects: {toy_5: *absent}}
    five:

# Runs before and after each robot action, from wherever the arms are.
park:
  function: devrobo.scenarios.life.parking:park
  arguments: &whole
    table:
      book: &book {centre: [0.44, 0, 0], largest_book: [0.24, 0.165], touch_height: 0.024,
                   clear_height: 0.08, step_aside: 0, within: 0.3}
      cabinet: &cabinet {front: [0.53, -0.7, 0], heading: 0.35, travel: 0.28, floor: 0.02,
                         drop_share: 0.47, clear_height: 0.12}
      toys_beyond: 0.34
      via: [0.55, -0.42, 0.21]

sensing:
  slide: {function: "devrobo.scenarios.book.sensing:slide", arguments: {place: *book, force: 10}}
  poke: {function: "devrobo.scenarios.drawer.sensing:poke", arguments: {place: *cabinet}}

behaviours:
  turn_90: {function: &turn "devrobo.scenarios.book.turning:turn", arguments: {place: *book, quarters: 1}}
  turn_180: {function: *turn, arguments: {place: *book, quarters: 2}}
  turn_270: {function: *turn, arguments: {place: *book, quarters: -1}}
  open_drawer: {function: "devrobo.scenarios.drawer.sliding:open_drawer", arguments: {place: *cabinet}}
  close_drawer: {function: "devrobo.scenarios.drawer.sliding:close_drawer", arguments: {place: *cabinet}}

skills:
  grasp_book:
    basic:
      function: devrobo.scenarios.book.grasping:grasp
      arguments:
        <<: &grip {trial: {squeeze: 14, rise: -0.004, resistance: 5}, scoop_angle: 0.27}
        place: *book
    success: {function: "devrobo.scenarios.book.grasping:holds_book"}
    referee:  # Off the table, and not hanging open.
      book: {z: [0.15, null], joints: {hinge: [null, 0.2]}}
  stow_book:
    basic: {function: "devrobo.scenarios.life.stowing:stow", arguments: {<<: [*whole, *grip]}}
    success: {function: "devrobo.scenarios.life.stowing:is_stowed", arguments: *whole}
    referee: *stowed

subjects:
  book: [slide, turn_90, turn_180, turn_270, grasp_book, stow_book]
  drawer: [poke, open_drawer, close_drawer, stow_book]

interactions:
  singles:
    poke_front: {function: "devrobo.scenarios.tower.poking:poke_front", arguments: &left {arm: left}}
    poke_side: {function: "devrobo.scenarios.tower.poking:poke_side", arguments: *left}
    poke_top: {function: "devrobo.scenarios.tower.poking:poke_top", arguments: *left}
    grasp: {function: "devrobo.scenarios.tower.carrying:grasp", arguments: *left}
    release: {function: "devrobo.scenarios.tower.carrying:release", arguments: *left}
  stack: {function: "devrobo.scenarios.tower.carrying:stack", arguments: *left}
  apart: two
  together: five
  widest: 0.1
