"""All of planning with MoveIt that needs neither MoveIt nor ROS."""
