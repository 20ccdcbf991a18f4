# The tower experiment. Nothing here says which shapes there are, what rolls, or what stacks.
name: tower
rig: iiwa14  # Its parallel jaws centre what they grip.
budget: 490

# For the simulators' partner alone. Each placement draws new toys, of any kind and size.
objects:
  toy_1: &toy
    description: toy.urdf.xacro
    position: [0.565, -0.04, 0]
    position_scatter: 0.008
    yaw_scatter: 3.1416
    vary: {kind: [0, 5], length: [0, 1], width: [0, 1], height: [0, 1],
           mass: [0.08, 0.2], friction: [0.5, 0.8]}
  toy_2: {<<: *toy, position: [0.321, 0.039, 0]}
  toy_3: {<<: *toy, position: [0.472, -0.168, 0]}
  toy_4: {<<: *toy, position: [0.472, 0.088, 0]}
  toy_5: {<<: *toy, position: [0.321, -0.119, 0]}

states:
  two:  # Far enough apart to be poked.
    fresh: false
    objects:
      toy_1: {position: [0.5, -0.15, 0]}
      toy_2: {position: [0.38, 0.08, 0]}
      toy_3: &absent {present: false}
      toy_4: *absent
      toy_5: *absent
  three: {objects: {toy_4: *absent, toy_5: *absent}}
  four: {objects: {toy_5: *absent}}
  five:

park: {function: "devrobo.scenarios.tower.hand:park"}

interactions:
  singles:
    poke_front: {function: "devrobo.scenarios.tower.poking:poke_front"}
    poke_side: {function: "devrobo.scenarios.tower.poking:poke_side"}
    poke_top: {function: "devrobo.scenarios.tower.poking:poke_top"}
    grasp: {function: "devrobo.scenarios.tower.carrying:grasp"}
    release: {function: "devrobo.scenarios.tower.carrying:release"}
  stack: {function: "devrobo.scenarios.tower.carrying:stack"}
  apart: two
  together: five
  widest: 0.1
