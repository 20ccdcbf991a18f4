# Two KUKA LWR 4+ arms with Schunk SDH hands. Units are metres, radians, newtons and seconds.
name: lwr4
kind: lwr4  # Keep this in a copy: a scenario's heights and forces for this hand go by it.
description: lwr4_cell.urdf.xacro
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
    joints: [left_arm_a1_joint, left_arm_a2_joint, left_arm_e1_joint, left_arm_a3_joint,
             left_arm_a4_joint, left_arm_a5_joint, left_arm_a6_joint]
    stiffness: &arm_stiffness [1000, 1000, 800, 800, 300, 300, 200]
    home: [-0.44, -0.46, 0, 1.77, 0, -0.91, -0.44]
    wrench: left_wrench_broadcaster/wrench
    hand:
      controller: left_hand_controller
      frame: left_sdh_palm_link
      joints: [left_sdh_knuckle_joint,
               left_sdh_finger_12_joint, left_sdh_finger_13_joint,
               left_sdh_finger_22_joint, left_sdh_finger_23_joint,
               left_sdh_thumb_2_joint, left_sdh_thumb_3_joint]
      stiffness: &hand_stiffness [30, 30, 30, 30, 30, 30, 30]
      tip_radius: 0.009
      tips:
        fingers: [left_sdh_finger_1tip_link, left_sdh_finger_2tip_link]
        thumb: [left_sdh_thumb_tip_link]
      postures: &postures
        # The first is the posture at rest.
        push: &push [0.03, 0.17, -0.9, 0.17, -0.9, -0.6, 1.45]   # Two fingers lead; the thumb is tucked.
        pin: *push   # The thumb misses what the fingers come down on.
        prop: [0.03, -0.26, 0.87, -0.26, 0.87, -0.6, 1.45]     # The fingers curl; the thumb is behind.
        scoop: [0.03, -0.4, 1.35, -0.4, 1.35, -0.07, 0]        # The thumb reaches past the fingers.
        open: [0.03, -1.05, 1.52, -1.05, 1.52, 0.04, 0]
        pinch: [0.03, -0.05, 0.25, -0.05, 0.25, 0.06, 0]

  right:
    controller: right_arm_controller
    joints: [right_arm_a1_joint, right_arm_a2_joint, right_arm_e1_joint, right_arm_a3_joint,
             right_arm_a4_joint, right_arm_a5_joint, right_arm_a6_joint]
    stiffness: *arm_stiffness
    home: [0.44, -0.46, 0, 1.77, 0, -0.91, 0.44]
    wrench: right_wrench_broadcaster/wrench
    hand:
      controller: right_hand_controller
      frame: right_sdh_palm_link
      joints: [right_sdh_knuckle_joint,
               right_sdh_finger_12_joint, right_sdh_finger_13_joint,
               right_sdh_finger_22_joint, right_sdh_finger_23_joint,
               right_sdh_thumb_2_joint, right_sdh_thumb_3_joint]
      stiffness: *hand_stiffness
      tip_radius: 0.009
      tips:
        fingers: [right_sdh_finger_1tip_link, right_sdh_finger_2tip_link]
        thumb: [right_sdh_thumb_tip_link]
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
  force_bias: 1.0
  torque_bias: 0.05
  force_drift: 0.02
  torque_drift: 0.001
  depth: 0.0015  # At one metre; it grows with the square of depth.
  depth_holes: 0.02
