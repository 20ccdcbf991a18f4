"""A behaviour as a scenario file names it: a Python function and its arguments."""

import hashlib
import inspect
import json
from collections.abc import Callable
from typing import Any, Self, get_type_hints

from pydantic import (
    Field,
    ImportString,
    PrivateAttr,
    ValidationError,
    create_model,
    model_validator,
)

from devrobo.config import Section, describe_faults
from devrobo.errors import BadInputError
from devrobo.robot.arms import Arms


class Behaviour(Section):
    """Calls `function(arms, **arguments)`. The arguments are checked against its annotations.

    Attributes:
        revision: Raise it when the function changes what it does, to retire what was learned.
    """

    function: ImportString[Callable[..., Any]]
    arguments: dict[str, Any] = Field(default_factory=dict)
    revision: int = 1
    _checked: dict[str, Any] = PrivateAttr()

    def __call__(self, arms: Arms) -> Any:
        """Run it."""
        try:
            return self.function(arms, **self._checked)
        except BadInputError as error:
            raise BadInputError(f"In {self.function.__name__}(): {error}", error.code) from error

    @property
    def version(self) -> str:
        """Changes with the arguments and the revision, and not when the function merely moves."""
        content = json.dumps([self.arguments, self.revision], sort_keys=True, default=str)
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    @model_validator(mode="after")
    def _check_arguments(self) -> Self:
        hints = get_type_hints(self.function)
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            each.name: (
                hints.get(each.name, Any),
                ... if each.default is each.empty else each.default,
            )
            for each in parameters
        }
        try:
            checked = create_model("Arguments", __base__=Section, **fields)(**self.arguments)
        except ValidationError as error:
            raise ValueError(f"its arguments do not fit:\n{describe_faults(error)}") from None
        self._checked = dict(checked)
        return self
