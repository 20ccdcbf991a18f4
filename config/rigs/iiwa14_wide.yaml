# The iiwa14 rig with room for a book between the arms, toys on the left and a cabinet on the right.
like: iiwa14
name: iiwa14_wide
description: iiwa14_wide_cell.urdf.xacro

arms:
  left:  # Drawn in, so that it hides neither the book nor the toys.
    home: [-0.265, 0.18, 0, -1.925, 0, 1.037, -0.265]

camera: {width: 368, field_of_view: 1.121}  # Wider, and as sharp.

simulated: {sleep: true}  # Most of what lies on this table is at rest most of the time.
