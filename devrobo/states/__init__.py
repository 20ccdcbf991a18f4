"""States without a teacher: the robot finds them in its own haptic traces."""
