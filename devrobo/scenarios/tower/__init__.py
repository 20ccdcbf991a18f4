"""The tower experiment: poke, grasp and stack toys of any shape."""
