"""The names by which the nodes find each other, relative to their namespace."""

DEFAULT_NAMESPACE = "/devrobo"

EXECUTE_SKILL = "execute_skill"
PLAY = "play"
STOP = "stop"
GET_STATUS = "get_status"
PING = "ping"
PLACE_OBJECT = "place_object"
ESTIMATE_STATE = "estimate_state"
SURVEY_SENSING = "survey_sensing"
GET_KNOWLEDGE = "get_knowledge"
FIND_PATH = "find_path"
PLACE_FOR_PLAY = "place_object_for_play"
JUDGE = "sim/judge"
PUSH = "sim/push"
TEACH = "teach"
SET_POSTURE = "set_posture"
CALIBRATE = "calibrate"
CHECK_COMPLIANCE = "check_compliance"
ARM = "arm"
DISARM = "disarm"
CLEAR_STOP = "clear_stop"
CONFIRM = "confirm"
FORGET = "forget"
LIST_SKILLS = "list_skills"
FIND_OBJECTS = "find_objects"
JUDGE_RUN = "judge_run"
PLAN = "plan"
ACHIEVE = "achieve"
SHOW = "show"
GET_SYMBOLS = "get_symbols"
RENAME_SYMBOL = "rename_symbol"
PLAN_MOTION = "plan_motion"

EXECUTOR_HEARTBEAT = "executor_heartbeat"
WATCHDOG_HEARTBEAT = "watchdog_heartbeat"
GOAL = "goal"
HALT = "halt"
MARKERS = "markers"
OBJECTS = "objects"
PROMPT = "prompt"
REWARD = "reward"
DIAGNOSTICS = "/diagnostics"

STOPPED_ON_REQUEST = "The arms were stopped on request."

SIMULATED = "sim"


def driver_topic(name: str, backend: str) -> str:
    """A rig file's topic. Unless the rig is real it lies under `sim`, out of a real one's reach."""
    return name if backend == "real" else f"{SIMULATED}/{name.lstrip('/')}"


def trajectory_topic(controller: str, backend: str) -> str:
    """Where a joint trajectory controller listens."""
    return driver_topic(f"{controller}/joint_trajectory", backend)
