"""PDDL text to words and bracketed blocks, each of which knows where it stood."""

import codecs
import re
from pathlib import Path
from typing import Any, TypeGuard

from devrobo.errors import BadInputError, ErrorCode

MAX_LENGTH = 5_000_000
MAX_DEPTH = 100
MAX_QUOTE = 60

_LINE_END = re.compile(r"\r\n?|\n")
_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")
_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]*")


class Word(str):
    """A token, in lower case."""

    file: str
    line: int


class Block(list["Word | Block"]):
    """What stands between a pair of brackets."""

    file: str
    line: int

    @property
    def head(self) -> str:
        """Its first word, if it begins with one."""
        return self[0] if self and isinstance(self[0], Word) else ""


Node = Word | Block


def malformed(node: Node, complaint: str, code: ErrorCode = ErrorCode.BAD_INPUT) -> BadInputError:
    """An error that names the file, the line and the token."""
    token = f"({node.head}" if isinstance(node, Block) else str(node)
    quoted = token[:MAX_QUOTE] + "…" * (len(token) > MAX_QUOTE)
    return BadInputError(f"{node.file}:{node.line}: at {quoted!r}: {complaint}", code)


def unsupported(node: Node, construct: str, remedy: str = "") -> BadInputError:
    """An error for sound PDDL that is beyond classical planning."""
    complaint = f"the planner cannot plan with {construct}. {remedy}".rstrip()
    return malformed(node, complaint, ErrorCode.UNSUPPORTED)


def read_text(path: Path) -> str:
    """A file's text, however an editor has saved it. Only comments may stray from ASCII."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_LENGTH + 1)
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from None
    _refuse_long(len(content), str(path))
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8", errors="replace")


def parse(text: str, file: str) -> Block:
    """The one block that a text holds."""
    _refuse_long(len(text), file)
    open_blocks = [Block()]
    for line, content in enumerate(_LINE_END.split(text.removeprefix("\ufeff")), start=1):
        for token in _TOKEN.findall(content.partition(";")[0].lower()):
            node = Block() if token == "(" else Word(token)
            node.file, node.line = file, line
            if len(open_blocks) == 1 and token != "(":
                raise malformed(node, "this stands outside all brackets. Count those before it.")
            if token == ")":
                open_blocks.pop()
                continue
            open_blocks[-1].append(node)
            if isinstance(node, Block):
                open_blocks.append(node)
                if len(open_blocks) > MAX_DEPTH:
                    raise malformed(node, f"brackets are nested over {MAX_DEPTH} deep.")
    if len(open_blocks) > 1:
        raise malformed(_unclosed(open_blocks[-1]), "this bracket is never closed.")
    match open_blocks[0]:
        case [Block() as whole]:
            return whole
        case [_, extra, *_]:
            raise malformed(extra, "this follows the last bracket. Count those before it.")
    raise BadInputError(f"{file}:1: there is no PDDL in it.")


def block(node: Node, form: str, length: int | None = None) -> Block:
    """A node that must be a block, perhaps of some length. `form` shows how it should look."""
    if not isinstance(node, Block) or length not in (None, len(node)):
        raise malformed(node, f"expected {form}.")
    return node


def name(node: Node, prefix: str = "") -> str:
    """A node that must be a name, or with the prefix `?` a variable."""
    if not (isinstance(node, Word) and node.startswith(prefix)):
        raise malformed(node, f"expected {'a variable, such as ?x' if prefix else 'a name'}.")
    if not _NAME.fullmatch(node, len(prefix)):
        raise malformed(node, "a name is made of a to z, digits, `-` and `_`.")
    return str(node)


def pddl_name(text: str) -> str:
    """Any text as one PDDL name: spaces become hyphens, and other signs their code points."""
    spelt = re.sub(
        r"[^a-z0-9_-]", lambda sign: f"_{ord(sign[0]):x}_", text.lower().replace(" ", "-")
    )
    return spelt if spelt[:1].isalpha() else f"x{spelt}"


def to_text(expression: Any) -> str:
    """Nested tuples, such as a fact or a step, as PDDL."""
    if isinstance(expression, tuple):
        return f"({' '.join(map(to_text, expression))})"
    return str(expression)


def _refuse_long(length: int, file: str) -> None:
    if length > MAX_LENGTH:
        raise BadInputError(f"{file} is over {MAX_LENGTH:,} characters long, which is the limit.")


def _unclosed(innermost: Block) -> Block:
    """A section that lacks a bracket swallows the next one, and the file's last bracket too."""
    sections = [part for part in innermost if _is_section(part)]
    return next((part for part in sections if any(map(_is_section, part))), innermost)


def _is_section(node: Node) -> TypeGuard[Block]:
    return isinstance(node, Block) and node.head.startswith(":")
