# The book experiment. Nothing here says which state suits the grasp, or what a turn does.
name: book
budget: 100  # The most robot actions that one play goal spends, unless the goal says otherwise.

# The perceptual states, and how the playing partner prepares each.
states:
  spine_right: {yaw: 0}
  spine_far: {yaw: 1.5708}
  spine_left: {yaw: 3.1416}
  spine_near: {yaw: -1.5708}

# For the simulators' partner alone. Each placement draws a new book and a new pose.
objects:
  book:
    description: book.urdf.xacro
    position: [0.51, 0, 0]
    position_scatter: [0.07, 0.14]  # Well within the reach of both arms, on both rigs.
    yaw_scatter: 0.14
    vary:
      length: [0.2, 0.235]
      width: [0.14, 0.16]
      thickness: [0.036, 0.044]
      mass: [0.4, 0.6]
      cover_friction: [0.7, 1.1]
      page_friction: [0.08, 0.16]
      table_friction: [0.3, 0.5]

# Runs before and after each robot action, from wherever the arms are.
park:
  function: devrobo.scenarios.book.parking:park
  arguments: &workplace
    place: {centre: [0.44, 0, 0], largest_book: [0.24, 0.165], touch_height: 0.018, clear_height: 0.08}

sensing:
  slide:
    function: devrobo.scenarios.book.sensing:slide
    arguments: {<<: *workplace, force: 4}
  poke: {function: "devrobo.scenarios.book.sensing:poke", arguments: *workplace}
  press: {function: "devrobo.scenarios.book.sensing:press", arguments: *workplace}

behaviours:
  turn_90:
    function: devrobo.scenarios.book.turning:turn
    arguments: {<<: *workplace, quarters: 1}
  turn_180:
    function: devrobo.scenarios.book.turning:turn
    arguments: {<<: *workplace, quarters: 2}
  turn_270:  # The short way round.
    function: devrobo.scenarios.book.turning:turn
    arguments: {<<: *workplace, quarters: -1}

skills:
  grasp_book:
    basic:
      function: devrobo.scenarios.book.grasping:grasp
      arguments:
        <<: *workplace
        trial: {squeeze: 7, rise: 0.007, resistance: 1.7}  # Under half a light book's weight.
        scoop_angle: 0
    success: {function: "devrobo.scenarios.book.grasping:holds_book"}
    referee:  # Off the table, and not hanging open.
      book: {z: [0.15, null], joints: {hinge: [null, 0.2]}}

# How the robot brings each state about by itself, when it plays with no partner.
unattended:
  prepare:
    spine_right: {run: [turn_90], until: grasp_book}  # The taught grasp works here alone.
    spine_far: {after: spine_right, run: [turn_90]}
    spine_left: {after: spine_far, run: [turn_90]}
    spine_near: {after: spine_left, run: [turn_90]}

# What differs on a rig.
rigs:
  iiwa14:
    budget: 150
    park: &higher  # The gripper's long thumb must clear the table.
      arguments: &higher_place {place: {touch_height: 0.024}}
    sensing:
      slide: {arguments: {<<: *higher_place, force: 10}}  # Friction must pass the dead band.
      poke: *higher
      press: *higher
    behaviours: {turn_90: *higher, turn_180: *higher, turn_270: *higher}
    skills:
      grasp_book:
        basic:
          arguments:
            <<: *higher_place
            # Half a book's weight hides in the dead band. Friction, felt downwards, does not.
            trial: {squeeze: 14, rise: -0.004, resistance: 5}
            scoop_angle: 0.27  # The jaws cannot put the thumb ahead, so the wrist does.
