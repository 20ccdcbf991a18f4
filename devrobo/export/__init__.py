"""Experience for other tools: CSV tables, and a ROS 2 bag in MCAP."""
