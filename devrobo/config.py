"""Finds, reads and checks the YAML files that describe rigs and scenarios."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.resources import share_directory

MAX_FILE_BYTES = 1_000_000
MERGE_TAG = "tag:yaml.org,2002:merge"
SLIP_LIKENESS = 0.75  # That of a name of four letters with one of them wrong.

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w -]*$", max_length=60)]
RosName = Annotated[str, StringConstraints(pattern=r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$")]
Vector = tuple[float, float, float]


class Section(BaseModel):
    """A part of a config file. A misspelt key is an error that lists the right ones."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise UnknownNameError("key", key, cls.model_fields)
        return given

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"give exactly one of these keys: {', '.join(keys)}")

    def _allow_only_with(self, kind: str, *keys: str) -> None:
        for key in self.model_fields_set.intersection(keys):
            if getattr(self, kind) is None:
                raise ValueError(f"{key} goes with {kind}, which is not given")


def _find_description(path: Path, info: ValidationInfo) -> Path:
    folders = [*(info.context or ()), share_directory() / "urdf"]
    for folder in folders:
        if (folder / path).is_file():
            return Path(folder / path).resolve()
    raise ValueError(f"there is no {path} in {' or '.join(map(str, folders))}")


DescriptionFile = Annotated[Path, AfterValidator(_find_description)]
"""A URDF or xacro file, beside the file that names it or among the shipped ones."""


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return Path(*(info.context or ()), path.expanduser()).absolute()


OwnFile = Annotated[Path, AfterValidator(_beside_config)]
"""A file that devrobo writes, so it may be missing yet. It lies beside the file that names it."""

SectionT = TypeVar("SectionT", bound=Section)


class _Loader(yaml.SafeLoader):
    """YAML as people mean it, with no octal numbers and no dates."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """PyYAML would let a repeated key, such as a second force limit, win in silence."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is repeated", key.start_mark)
            seen.add(str(key.value))
            if key.tag != MERGE_TAG and isinstance(key, yaml.ScalarNode):
                key.tag = self.DEFAULT_SCALAR_TAG  # A state may well be called `on`, or `1`.
        return super().construct_mapping(node, deep)

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int:
        """Nobody who types 060 means 48."""
        is_decimal = node.value.lstrip("+-").isdecimal()
        return int(node.value) if is_decimal else int(super().construct_yaml_int(node))


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_yaml_int)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _shipped(kind: str) -> dict[str, Path]:
    return {path.stem: path for path in (share_directory() / f"config/{kind}s").glob("*.yaml")}


def find_config(kind: str, name: str | Path) -> Path:
    """The file of a shipped rig or scenario with this name, or the file at this path."""
    shipped = _shipped(kind)
    if str(name) in shipped:
        return shipped[str(name)]
    path = Path(name).expanduser()
    if not path.is_file():
        raise UnknownNameError(kind, str(name), [*sorted(shipped), "or the path of a YAML file"])
    return path.resolve()


def read_config(kind: str, name: str | Path, rig: Sequence[str] = ()) -> dict[str, Any]:
    """A file's unchecked keys as they are for a rig, over those of the shipped one it is `like`."""
    path = find_config(kind, name)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInputError(f"The {kind} file {path} is over {MAX_FILE_BYTES:,} bytes long.")
        with path.open("rb") as file:
            content = yaml.load(file, _Loader)
    except (OSError, yaml.YAMLError) as error:
        raise BadInputError(f"The {kind} file {path} cannot be read: {error}") from None
    if not isinstance(content, dict):
        raise BadInputError(f"The {kind} file {path} has no keys. Write each as `key: value`.")
    if rig and isinstance(content.get("rigs"), dict):
        content = _for_rig(content, rig, path)
    if "like" not in content:
        return dict(content)
    if (like := str(content.pop("like"))) not in _shipped(kind):
        fault = UnknownNameError(f"shipped {kind}", like, sorted(_shipped(kind)))
        raise BadInputError(f"Mend the {kind} file {path}:\n  like: {fault}")
    return merged(read_config(kind, like, rig), content)


def _for_rig(keys: dict[str, Any], names: Sequence[str], path: Path) -> dict[str, Any]:
    """Merge in the entries for a rig's names. Only a near miss can be told from another rig."""
    rig = names[0]
    for name in reversed(names):
        if isinstance(changes := keys["rigs"].get(name), dict):
            keys = merged(keys, changes)
    if rig in keys["rigs"]:
        return keys
    for other in keys["rigs"].keys() - _shipped("rig").keys() - {*names}:
        if get_close_matches(Path(other).stem.casefold(), [rig.casefold()], cutoff=SLIP_LIKENESS):
            raise BadInputError(
                f"Mend the scenario file {path}:\n  rigs.{other}: the rig's `name` is {rig!r}. "
                f"Correct the key or, if it means another rig, add `{rig}: {{}}` beside it."
            )
    return keys


def load_config(
    kind: str,
    name: str | Path,
    model: type[SectionT],
    amend: Callable[[dict[str, Any]], dict[str, Any]] = dict,
    rig: Sequence[str] = (),
) -> SectionT:
    """Read a rig or a scenario, and `amend` its keys. An error names the file and the key."""
    path, content = find_config(kind, name), read_config(kind, name, rig)
    try:
        return model.model_validate(amend(content), context=[path.parent])
    except ValidationError as error:
        raise BadInputError(f"Mend the {kind} file {path}:\n{describe_faults(error)}") from None


def merged(keys: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A file's keys with some changed, at any depth."""
    return keys | {
        key: merged(keys[key], new)
        if isinstance(new, dict) and isinstance(keys.get(key), dict)
        else new
        for key, new in changes.items()
    }


def describe_faults(error: ValidationError) -> str:
    """One line for each fault, led by its key."""
    return "\n".join(
        f"  {'.'.join(map(str, fault['loc']))}{': ' * bool(fault['loc'])}{_complaint(fault)}"
        for fault in error.errors()
    )


def _complaint(fault: Mapping[str, Any]) -> str:
    """Says how the value was read, since YAML takes `0,5` for text and `#ff0000` for a comment."""
    given, message = fault["input"], str(fault["msg"])
    if fault["type"] in ("value_error", "import_error", "json_invalid"):
        return message.removeprefix("Value error, ")
    if given is None:
        return f"{message}, but it is empty"
    return f"{message}, not {given!r:.60}" if isinstance(given, str | int | float) else message
