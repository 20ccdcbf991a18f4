# What the robot is asking of a person. The text is empty while it asks nothing.
string text
bool wants_reward  # Answer on the `reward` topic. Otherwise call `confirm` when done.
