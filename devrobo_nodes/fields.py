"""Messages to and from plain values. rosidl_runtime_py would do this, but has no wheel."""

import re
from collections.abc import Mapping
from numbers import Integral, Real
from pkgutil import resolve_name
from typing import Any

from devrobo.errors import BadInputError, UnknownNameError


def fields_of(message: Any) -> dict[str, Any]:
    """A message's fields by name."""
    return {name: getattr(message, name) for name in message.get_fields_and_field_types()}


def filled(kind: Any, values: object) -> Any:
    """A message of these values. They are checked here, since rclpy aborts on a wrong one."""
    kinds, fields = kind.get_fields_and_field_types(), {}
    if not isinstance(values, Mapping):
        raise BadInputError(f"{values!r} should be a mapping of: {', '.join(kinds)}.")
    for name, value in values.items():
        if name not in kinds:
            raise UnknownNameError("field", name, kinds)
        element = re.split(r"[<>,\[]", kinds[name].removeprefix("sequence<"))[0]
        if not (kinds[name].startswith("sequence<") or kinds[name].endswith("]")):
            fields[name] = _value(name, element, value)
        elif isinstance(value, list | tuple):
            fields[name] = [_value(name, element, each) for each in value]
        else:
            raise BadInputError(f"{name} takes a list, and not {value!r}.")
    try:
        return kind(check_fields=True, **fields)
    except AssertionError as error:
        raise BadInputError(f"{error}.") from None


def _value(name: str, kind: str, value: Any) -> Any:
    if "/" in kind:
        is_plain = not hasattr(value, "get_fields_and_field_types")
        return filled(resolve_name(kind.replace("/", ".msg:")), value) if is_plain else value
    if kind in ("float", "double") and isinstance(value, Real):
        return float(value)
    if "int" in kind and isinstance(value, Integral):
        return int(value)
    if isinstance(value, str if "string" in kind else bool if kind == "boolean" else ()):
        return value
    raise BadInputError(f"{name} takes a {kind}, and not {value!r}.")
