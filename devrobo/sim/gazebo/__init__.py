"""Gazebo as a physics engine: its server runs in a child process, in lockstep with ours."""
