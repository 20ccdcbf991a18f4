# Two KUKA LBR iiwa 14 arms with parallel grippers. Units are metres, radians, newtons and seconds.
name: iiwa14
kind: iiwa14  # Keep this in a copy: a scenario's heights and forces for this hand go by it.
description: iiwa14_cell.urdf.xacro
control_rate: 100
joint_states: joint_states

limits:
  force: 60           # At either wrist.
  torque: 15
  joint_speed: 0.7    # As a share of each joint's limit in the description.
  tracking_error: 0.2

arms:
  left:
    controller: left_arm_controller
    joints: [left_A1, left_A2, left_A3, left_A4, left_A5, left_A6, left_A7]
    stiffness: &arm_stiffness [1000, 1000, 800, 800, 400, 400, 200]
    home: [-0.06, 0.44, 0, -1.7, 0, 1.0, -0.06]
    hardware: {plugin: "lbr_ros2_control::SystemInterface", parameters: {port_id: 30200}}
    wrench: left_wrench_broadcaster/wrench
    # These are handed to the driver's estimator, and undone as far as they can be.
    wrench_estimate: &estimate {damping: 0.2, force_dead_band: 2, torque_dead_band: 0.5}
    hand:
      controller: left_gripper_controller
      gripper: &gripper {max_effort: 40, speed: 0.05}
      frame: left_gripper_link
      joints: [left_gripper_fingers_joint]
      stiffness: &hand_stiffness [10000]
      tip_radius: 0.006
      tips:
        fingers: [left_gripper_finger_1_tip_link, left_gripper_finger_2_tip_link]
        thumb: [left_gripper_thumb_tip_link]
      postures: &postures
        # Half the gap between the jaws. The first is the posture at rest.
        push: [0.013]   # The same for these three, so that the jaws stay still under load.
        prop: [0.013]
        scoop: [0.013]
        pin: [0.04]     # The thumb misses what the fingers come down on.
        open: [0.03]
        pinch: [0.011]
        wide: [0.05]

  right:
    controller: right_arm_controller
    joints: [right_A1, right_A2, right_A3, right_A4, right_A5, right_A6, right_A7]
    stiffness: *arm_stiffness
    home: [0.06, 0.44, 0, -1.7, 0, 1.0, 0.06]
    hardware: {plugin: "lbr_ros2_control::SystemInterface", parameters: {port_id: 30201}}
    wrench: right_wrench_broadcaster/wrench
    wrench_estimate: *estimate
    hand:
      controller: right_gripper_controller
      gripper: *gripper
      frame: right_gripper_link
      joints: [right_gripper_fingers_joint]
      stiffness: *hand_stiffness
      tip_radius: 0.006
      tips:
        fingers: [right_gripper_finger_1_tip_link, right_gripper_finger_2_tip_link]
        thumb: [right_gripper_thumb_tip_link]
      postures: *postures

camera:
  frame: camera_optical_frame
  width: 320
  height: 240
  field_of_view: 1.0  # From left to right.
  near: 0.1
  far: 1.5
  rate: 5
  depth: camera/depth/image_rect_raw
  info: camera/depth/camera_info

# What the simulators add to the sensors, as standard deviations. Drift is per root second.
noise:
  position: 0.00002
  force: 0.3
  torque: 0.02
  force_bias: 0.5
  torque_bias: 0.05
  force_drift: 0.02
  torque_drift: 0.001
  depth: 0.0015  # At one metre; it grows with the square of depth.
  depth_holes: 0.02

simulated: {actions: true}
