# The values of every `error_code` field.
uint16 NONE=0
uint16 FAILED=1             # The skill was attempted and did not succeed.
uint16 UNTRAINED=2          # It failed, and has not been played with yet.
uint16 OBJECT_NOT_FOUND=3   # The hands met nothing where the object should lie.
uint16 BAD_INPUT=10
uint16 UNKNOWN_NAME=11
uint16 BUSY=20              # Another goal owns the arms.
uint16 CANCELLED=21
uint16 STOPPED=22           # Someone called `stop`, or the node is shutting down.
uint16 EXCESS_FORCE=30
uint16 UNSAFE_MOTION=31     # A motion was refused before it began.
uint16 SENSOR_FAULT=32      # Joint states or wrenches are stale or not finite.
uint16 CONTROLLER_FAULT=33  # A controller is absent, or its joints did not follow.
uint16 PEER_LOST=40         # A node that the goal needs does not answer.
uint16 MEMORY_FAULT=41
uint16 INTERNAL=50
