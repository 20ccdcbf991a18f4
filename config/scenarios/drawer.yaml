# The drawer experiment. Nothing here says which state suits a skill, or what a behaviour does.
name: drawer
budget: 200  # The most robot actions that one play goal spends, on its skill and those it uses.

# For the simulators' partner alone. Each placement draws a new cabinet, a new block and new poses.
objects:
  drawer:
    description: drawer.urdf.xacro
    fixed: true
    position: [0.42, 0.045, 0]
    position_scatter: 0.01
    yaw_scatter: 0.04
    vary:
      width: [0.15, 0.18]
      handle_gap: [0.045, 0.055]
      mass: [0.3, 0.7]
      runner_friction: [2, 5]  # Newtons.
      floor_friction: [0.3, 0.7]
  block:
    box: [[0.038, 0.044], [0.085, 0.1], [0.036, 0.044]]
    mass: [0.08, 0.25]
    friction: [0.5, 0.9]
    colour: crimson
    position: [0.63, -0.15, 0]
    position_scatter: 0.02
    yaw_scatter: 0.35

# The perceptual states, and how the playing partner prepares each.
states:
  closed:
  open:
    objects:
      drawer: &pulled_out {joints: {slide: [0.21, 0.22]}}
  filled:
    fresh: false
    objects:
      drawer: *pulled_out
      block: {relative_to: drawer/tray, position: [0, -0.04, 0], yaw: 1.5708,
              position_scatter: 0.01, yaw_scatter: 0.15}

# Runs before and after each robot action, from wherever the arms are.
park:
  function: devrobo.scenarios.drawer.parking:park
  arguments: &workplace
    place: {front: [0.42, 0.045, 0], shelf: [0.63, -0.15, 0], travel: 0.22, floor: 0.02,
            clear_height: 0.12}

sensing:
  poke: {function: "devrobo.scenarios.drawer.sensing:poke", arguments: *workplace}
  knock: {function: "devrobo.scenarios.drawer.sensing:knock", arguments: *workplace}

behaviours:
  open_drawer: {function: "devrobo.scenarios.drawer.sliding:open_drawer", arguments: *workplace}
  close_drawer: &close {function: "devrobo.scenarios.drawer.sliding:close_drawer", arguments: *workplace}
  lift_block: {function: "devrobo.scenarios.drawer.carrying:lift_block", arguments: *workplace}

skills:
  fill_and_close:
    basic: *close
    uses: [place_object]
    success: {function: "devrobo.scenarios.drawer.skills:is_filled_and_closed", arguments: *workplace}
    referee:
      block: &inside {relative_to: drawer/tray, x: [-0.075, 0.075], y: [-0.12, 0.12], z: [-0.005, 0.03]}
      drawer: {joints: {slide: [null, 0.005]}}
  place_object:
    basic: {function: "devrobo.scenarios.drawer.skills:place_block", arguments: *workplace}
    success: {function: "devrobo.scenarios.drawer.skills:is_filled", arguments: *workplace}
    referee:
      block: *inside
      drawer: {joints: {slide: [0.18, null]}}
