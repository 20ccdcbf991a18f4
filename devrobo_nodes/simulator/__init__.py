"""The nodes that may see a simulator's truth: `simulator`, and `partner` beside ros_gz."""
