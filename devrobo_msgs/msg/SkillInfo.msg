# A skill, and how reliable it is.
string name
bool trained
bool finished             # Play has nothing left to learn.
float64 expected_success  # The robot's own estimate. 0 until trained.
uint32 performances       # Attempts outside play, since the skill was last taught.
uint32 successes
