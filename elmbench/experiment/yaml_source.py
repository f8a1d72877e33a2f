"""Reading YAML with positions and without its traps: scalars follow YAML 1.2, and size is bounded."""

import re
from pathlib import Path
from typing import Any

import yaml

from elmbench.data.readers.decoding import decode
from elmbench.errors import ConfigError
from elmbench.experiment.document import Document, Location, Mark

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 20

_INTEGER = re.compile(r"[-+]?[0-9]{1,40}(_[0-9]{3}){0,10}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.?[0-9]*)([eE][-+]?[0-9]+)?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_SPECIAL_FLOATS = {".inf": float("inf"), "+.inf": float("inf"), "-.inf": -float("inf"), ".nan": float("nan")}
_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)|plain")
_PASTED_SPACE = re.compile("[\u00a0\u202f]")  # copying from a web page or a PDF leaves these for spaces
_SYNTAX_HINTS = {
    "'\\t'": "Indent with spaces, not tabs.",
    "'`'": "Remove the ``` lines around the config.",
    "unknown escape": "Put a Windows path in single quotes, or write it with /.",
    "escape sequence": "Put a Windows path in single quotes, or write it with /.",
    "mapping values": "Check the indentation, and quote any value that holds ': '.",
}


class _Composer(yaml.BaseLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        unquoted = kind is yaml.ScalarNode and implicit[0]
        return "plain" if unquoted else super().resolve(kind, value, implicit)


def _scalar(node: yaml.ScalarNode) -> Any:
    text = node.value
    if node.tag.endswith(":str"):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    return (_WORDS | _SPECIAL_FLOATS).get(text.lower(), text)


class _Builder:
    def __init__(self, document: Document) -> None:
        self.document, self.count = document, 0

    def mark(self, node: yaml.Node) -> Mark:
        return Mark(self.document.source, node.start_mark.line + 1, node.start_mark.column + 1)

    def build(self, node: yaml.Node, location: Location, depth: int = 0) -> Any:
        self.count += 1
        if self.count > MAX_VALUES:
            raise ConfigError(f"{self.mark(node)}: with its aliases the config passes {MAX_VALUES:,} values")
        if depth > MAX_DEPTH:
            raise ConfigError(f"{self.mark(node)}: nested over {MAX_DEPTH} deep. Does an alias hold itself?")
        if not _STANDARD_TAG.fullmatch(node.tag):
            self.document.problems.add((self.mark(node), f"the tag {node.tag!r} is not allowed; remove it"))
        self.document.value_marks[location] = self.mark(node)
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*location, i), depth + 1) for i, item in enumerate(node.value)]
        return self.mapping(node, location, depth)

    def mapping(self, node: yaml.Node, location: Location, depth: int) -> dict[str, Any]:
        values: dict[str, Any] = {}
        own: dict[str, yaml.Node] = {}
        # Merges go first, so that the mapping's own keys win.
        for key, value in sorted(node.value, key=lambda pair: pair[0].value != "<<"):
            if not isinstance(key, yaml.ScalarNode):
                self.document.problems.add((self.mark(key), "a key must be a name, not a list or mapping"))
            elif key.value == "<<":
                for merged in reversed(value.value if isinstance(value, yaml.SequenceNode) else [value]):
                    if not isinstance(merged, yaml.MappingNode):
                        raise ConfigError(f"{self.mark(merged)}: '<<' can only merge keys with values")
                    values |= self.build(merged, location, depth + 1)
                self.document.value_marks[location] = self.mark(node)
            elif key.value in own:
                first = self.mark(own[key.value]).line
                message = f"{key.value!r} is already set on line {first}. Remove one of the two."
                self.document.problems.add((self.mark(key), message))
            else:
                own[key.value] = key
                self.document.key_marks[(*location, key.value)] = self.mark(key)
                values[key.value] = self.build(value, (*location, key.value), depth + 1)
        return values


def parse_value(text: str, document: Document) -> Any:
    try:
        nodes = [
            node for node in yaml.compose_all(text, _Composer) if node.value != "" or node.tag != "plain"
        ]
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark or error.context_mark
        mark = Mark(document.source, at.line + 1, at.column + 1) if at else Mark(document.source)
        begun = error.context_mark
        context = f" ({error.context} from line {begun.line + 1})" if error.context and begun else ""
        hint = next((hint for clue, hint in _SYNTAX_HINTS.items() if clue in str(error.problem)), "")
        raise ConfigError(f"{mark}: not valid YAML: {error.problem}{context}. {hint}".rstrip()) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ConfigError(f"{document.source}:{line}:1: this is not text: {error.reason}") from None
    except RecursionError:
        raise ConfigError(f"{document.source}: nested over {MAX_DEPTH} deep") from None
    builder = _Builder(document)
    if len(nodes) > 1:
        raise ConfigError(f"{builder.mark(nodes[1])}: a second document starts here. Remove the '---'.")
    return builder.build(nodes[0], ()) if nodes else None


def read_document(path: Path) -> Document:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise ConfigError(f"{path}: a config may have {MAX_BYTES // 1024} KB at most. Is this a data file?")
    document = Document(str(path))
    data = parse_value(_PASTED_SPACE.sub(" ", decode(content).text), document)
    if not isinstance(data, dict):
        raise ConfigError(
            f"{path}:1:1: a config needs the keys 'datasets' and 'models'. "
            "`elmbench init` writes an example; a data file goes after --data."
        )
    document.data = data
    return document
