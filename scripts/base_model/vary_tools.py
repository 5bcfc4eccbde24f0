"""Redesigns an app's tools as another developer might have written them, keeping its examples right."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import replace
from random import Random
from typing import Any

from needle.train import edits
from needle.train.examples import App, Argument, Example, Tool
from needle.train.layout import MAX_CARD_OPTIONS

Schema = dict[str, Any]


class _Redesign:
    def __init__(self, app: App, values: edits.Values, random: Random) -> None:
        self.examples, self.values, self.random = app.examples, values, random
        counts = (Counter(call.tool for call in example.calls) for example in app.examples)
        self.repeated = {tool for count in counts for tool, calls in count.items() if calls > 1}

    def _given(self, tool: str, name: str) -> list[tuple[Example, Argument]]:
        return [
            (example, argument)
            for example in self.examples
            for call in example.calls
            for argument in call.arguments
            if call.tool == tool and edits.name_of(argument) == name
        ]

    def _to_choice(self, tool: str, name: str, scalar: Schema) -> None:
        """Lists a string's values as options. Now and then one that is asked for is left off, and is then no value."""
        given = {str(argument.value).lower() for _, argument in self._given(tool, name)}
        others = [value.lower() for value in self.values[tool, name]]
        options = sorted(given | set(self.random.sample(others, min(len(others), 5))))
        if not 3 <= len(options) <= 16 or any(len(option.split()) > 3 or option == "none" for option in options):
            return
        if tool not in self.repeated and self.random.random() < 0.5:
            options.remove(self.random.choice(sorted(given) or options))
        scalar["enum"] = options

        def change(owner: str, argument: Argument) -> Argument | None:
            if owner != tool or edits.name_of(argument) != name:
                return argument
            value = str(argument.value).lower()
            return replace(argument, value=value) if value in options else None

        self.examples = [edits.with_arguments(example, change) for example in self.examples]

    def _is_said_as_it_stands(self, tool: str, name: str) -> bool:
        return all(
            argument.span
            and not argument.source
            and example.text[slice(*argument.span)].lower() == str(argument.value).lower()
            for example, argument in self._given(tool, name)
        )

    def _parameter(self, tool: str, name: str, schema: Schema) -> Schema:
        scalar, draw = schema.get("items", schema), self.random.random()
        if "enum" in scalar:
            given = [argument.value for _, argument in self._given(tool, name)]
            self.random.shuffle(scalar["enum"])
            if len(scalar["enum"]) > MAX_CARD_OPTIONS:
                scalar["enum"] = sorted(scalar["enum"], key=lambda option: option not in given)[:12]
                self.random.shuffle(scalar["enum"])
            if draw < 0.1 and scalar.get("type") == "string" and self._is_said_as_it_stands(tool, name):
                examples = ", ".join(map(str, scalar.pop("enum")[:3]))
                schema["description"] = f"{schema.get('description', '')} (e.g. {examples})".strip()
        elif (tool, name) in self.values:
            if draw < 0.1:
                self._to_choice(tool, name, scalar)
            elif draw < 0.13 and scalar is schema and tool not in self.repeated:
                return {**schema, "type": "array", "items": {"type": "string"}}
            elif draw < 0.18 and len(value := self.random.choice(self.values[tool, name])) < 25:
                schema["description"] = f"{schema.get('description', '').rstrip('.')}, e.g. '{value}'".lstrip(", ")
        return schema

    def tool(self, declared: Tool) -> Tool:
        tool: Tool = json.loads(json.dumps(declared))
        random, name, parameters = self.random, tool["name"], tool["parameters"]
        properties = list(parameters.get("properties", {}).items())
        required = set(parameters.get("required", ()))
        if random.random() < 0.5:
            random.shuffle(properties)
        if name not in self.repeated:
            properties = [(key, schema) for key, schema in properties if key in required or random.random() > 0.06]
        parameters["properties"] = {key: self._parameter(name, key, schema) for key, schema in properties}
        if not any(example.location for example in self.examples):
            parameters["required"] = [key for key, _ in properties if (key in required) != (random.random() < 0.08)]
        bare = random.random() < 0.12
        for key, schema in parameters["properties"].items():
            if len(key) > 3 and random.random() < (1 if bare else 0.05):
                schema.pop("description", None)
        if random.random() < (0.3 if bare else 0.03):
            tool["description"] = ""
        return tool


def vary_tools(app: App, values: edits.Values, random: Random) -> App:
    redesign = _Redesign(app, values, random)
    tools = [redesign.tool(tool) for tool in app.tools]
    return App(app.name, tools, redesign.examples)
