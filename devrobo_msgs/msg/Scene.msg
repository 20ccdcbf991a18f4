# What one depth image shows.
std_msgs/Header header
float64[4] table  # The plane a x + b y + c z + d = 0, with its normal upwards.
SeenObject[] objects
