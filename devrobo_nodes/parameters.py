"""Every ROS parameter of the nodes, with its default and its description."""

Value = str | bool | int | float

PARAMETERS: dict[str, tuple[Value, str]] = {
    "backend": ("mujoco", "What stands behind the controllers: mujoco, gazebo, mock or real."),
    "rig": ("lwr4", "A shipped rig's name, or the path of a rig file."),
    "description": ("", "A URDF file in place of the one that the rig file names."),
    "scenario": ("book", "A shipped scenario's name, or the path of a scenario file."),
    "memory": ("", "The folder that keeps what is learned."),
    "seed": (0, "Seeds placements, sensor noise and the order of experiments."),
    "speed": (0.0, "The most simulated seconds a second during a motion; 0 for no limit."),
    "gui": (False, "Show the simulation in a window."),
    "world": ("", "An SDF world for Gazebo; empty for the shipped one."),
    "world_name": ("lab", "The name of the running Gazebo world."),
    "patience": (0.0, "Seconds of silent joint states that are a fault; 0 for the backend's own."),
    "lapse": (
        0.1,
        "Seconds of robot time that a motion may go unguarded before the arms are held.",
    ),
}
