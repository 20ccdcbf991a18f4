"""A Python function as a scenario file names it, with its arguments."""

import hashlib
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self, get_type_hints

from pydantic import (
    Field,
    ImportString,
    PrivateAttr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    create_model,
    field_validator,
    model_validator,
)

from devrobo.config import Section, describe_faults
from devrobo.errors import BadInputError
from devrobo.robot.arms import Arms


class FunctionCall(Section):
    """Calls `function(arms, **arguments)`. The arguments are checked against its annotations.

    Behaviours and success predicates are this, or something else in its place.

    Attributes:
        revision: Raise it when the function changes what it does, to retire what was learned.
    """

    supplied: ClassVar[int] = 1  # The leading parameters that are no `arguments`.

    function: ImportString[Callable[..., Any]] | None = None
    arguments: dict[str, Any] = Field(default_factory=dict)
    revision: int = 1
    _checked: dict[str, Any] = PrivateAttr()

    def _call(self, arms: Arms, *supplied: object) -> Any:
        assert self.function
        try:
            return self.function(arms, *supplied, **self._checked)
        except BadInputError as error:
            raise BadInputError(f"In {self.function.__name__}(): {error}", error.code) from error

    def _version(self, *others: object) -> str:
        """Changes with the name, arguments and revision; not if the function changes module."""
        parts = [
            self.arguments,
            self.revision,
            *([self.function.__name__] if self.function else others),
        ]
        content = json.dumps(parts, sort_keys=True, default=_content)
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    @field_validator("function", mode="wrap")
    @classmethod
    def _name_syntax_errors(cls, name: Any, imported: ValidatorFunctionWrapHandler) -> Any:
        try:
            return imported(name)
        except SyntaxError as error:
            raise ValueError(f"{error.filename}, line {error.lineno}: {error.msg}") from None

    @model_validator(mode="after")
    def _check_arguments(self) -> Self:
        self._allow_only_with("function", "arguments")
        if self.function is None:
            return self
        hints = get_type_hints(self.function)
        if not (parameters := list(inspect.signature(self.function).parameters.values())):
            raise ValueError(f"{self.function.__name__}() must take the arms as its first argument")
        fields: dict[str, Any] = {
            each.name: (
                hints.get(each.name, Any),
                ... if each.default is each.empty else each.default,
            )
            for each in parameters[self.supplied :]
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        }
        try:
            checked = create_model("Arguments", __base__=Section, **fields)(**self.arguments)
        except ValidationError as error:
            raise ValueError(f"its arguments do not fit:\n{describe_faults(error)}") from None
        self._checked = dict(checked)
        return self


def _content(part: object) -> str:
    """A file counts by what it holds, so it may move, and teaching it again is a change."""
    if isinstance(part, Path):
        return hashlib.sha256(part.read_bytes()).hexdigest() if part.is_file() else ""
    return str(part)
