# How often a sensing action tells the right state.
string action
float64 accuracy
