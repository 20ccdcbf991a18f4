"""The robot as behaviours see it: a rig, its kinematics and guarded motions."""
