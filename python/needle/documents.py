"""Reads the YAML and JSON files that people write, and remembers on which line each part stood."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import yaml

from needle.errors import FileError, SuiteError

Location = tuple[str | int, ...]

_TYPES: dict[str, tuple[type, str]] = {
    "object": (dict, "a mapping"),
    "array": (list, "a list"),
    "string": (str, "a string"),
}
_FALSE_SPACE = re.compile(r"^ *(?:- *)?(?:[\w$]+:)?\xa0", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """Gives a type only to what JSON would, so that on, no, 07:30, 0123 and 2027-03-10 stay the text that they are."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
                # YAML reads {maximum:100} as a key with no value, and a schema would lose that keyword in silence.
                if ":" in key.value and not key.style and value.start_mark.index == value.end_mark.index:
                    problem = f"{key.value!r} needs a plain space after its colon"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> str:
        # JSON writes an emoji as two escapes, which the scanner leaves as two surrogates.
        return str(super().construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


for _tag, _pattern in {
    "null": "null|Null|NULL|~|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SuiteError(path, line, "this is not UTF-8; save the file as UTF-8") from None


class Document:
    """A file's contents, or `text` in their place, as `value`. Raises SuiteError if it is neither YAML nor JSON."""

    def __init__(self, path: str | os.PathLike[str], text: str | None = None) -> None:
        self.path = Path(path)
        self.text = text = read_text(self.path) if text is None else text
        if text.lstrip()[:1] in ("[", "{"):
            text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not.
        try:
            if self.path.suffix.lower() == ".json":
                json.loads(text)  # YAML would take a stray word or a // comment for part of a string.
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self.value: Any = loader.construct_document(self._root) if self._root else None
            json.dumps(self.value, allow_nan=False)
        except json.JSONDecodeError as error:
            raise SuiteError(path, error.lineno, f"this is not JSON: {error.msg}, at column {error.colno}") from None
        except yaml.MarkedYAMLError as error:
            if pasted := _FALSE_SPACE.search(text):
                line = text.count("\n", 0, pasted.end()) + 1
                raise SuiteError(path, line, "YAML needs a plain space here, and this is a no-break space") from None
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            context = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
            raise SuiteError(path, line, f"{error.problem}{context}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise SuiteError(path, line, f"U+{error.character:04X} must be written as an escape") from None
        except (TypeError, ValueError, RecursionError) as error:
            raise SuiteError(path, 1, f"it holds something that JSON cannot: {error}") from None

    def line(self, location: Location) -> int:
        """The line of the part at `location`, or of the nearest part around it."""
        node, line = self._root, self._root.start_mark.line if self._root else 0
        for step in location:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                named = node = node.value[step]
            elif isinstance(node, yaml.MappingNode) and (pairs := [p for p in node.value if p[0].value == step]):
                named, node = pairs[-1]
            else:
                break
            line = named.start_mark.line
        return line + 1

    def error(self, location: Location, cause: str) -> SuiteError:
        return SuiteError(self.path, self.line(location), cause)

    def check(self, schema: dict[str, Any]) -> None:
        """Raises at the first part that breaks `schema`, which may use only the keywords that `_faults` knows."""
        for location, cause in _faults(self.value, schema, schema, ()):
            raise self.error(location, f"{'.'.join(map(str, location)) or 'the file'} {cause}")


def _faults(value: Any, schema: dict[str, Any], root: dict[str, Any], at: Location) -> Iterator[tuple[Location, str]]:
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    names = schema.get("type", [])
    types = [_TYPES[name] for name in ([names] if isinstance(names, str) else names)]
    if types and not isinstance(value, tuple(kind for kind, _ in types)):
        advice = "; put it in quotes" if names == "string" and value is not None else ""
        yield at, f"must be {' or '.join(label for _, label in types)}{advice}"
    elif isinstance(value, list):
        if len(value) < schema.get("minItems", 0):
            yield at, "is empty"
        for index, item in enumerate(value):
            yield from _faults(item, schema.get("items", {}), root, (*at, index))
    elif isinstance(value, dict):
        known = schema.get("properties", {})
        for key, member in value.items():
            rule = known.get(key, schema.get("additionalProperties", {}))
            if rule is False:
                yield (*at, key), f"is unknown; the keys here are {', '.join(known)}"
            else:
                yield from _faults(member, rule, root, (*at, key))
        yield from ((at, f"lacks `{key}`") for key in schema.get("required", []) if key not in value)
