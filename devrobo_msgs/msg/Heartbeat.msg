# The executor's sign of life. While the arms move, the loop that guards them sends it.
bool moving
builtin_interfaces/Time seen  # The robot time of the last reading that the guards checked.
