# An object on the table, as the depth camera sees it.
string name                  # Lasts from frame to frame.
geometry_msgs/Pose pose      # The centre of its upright box, whose x axis lies along its length.
geometry_msgs/Vector3 size   # Length, width and height.
string[] feature_names
float64[] features           # Of its shape.
