"""Writes the sample of the written corpus that ships in the package, for `needle finetune` to replay."""

from __future__ import annotations

from random import Random

from needle.train import replay
from needle.train.examples import App, Example

from .mix import Mix

APPS = 500
MOST_TOOLS = 4
MOST_EXAMPLES = 10


def _tools_of(example: Example | None) -> set[str]:
    return {call.tool for call in example.calls} | _tools_of(example.before) if example else set()


def _trimmed(app: App, random: Random) -> App:
    """A few of the app's tools, since reading a tool costs as much as a request does."""
    names: set[str] = set()
    examples = []
    for example in random.sample(app.examples, len(app.examples)):
        # Refusals fit any set of tools, and would crowd out the rest.
        if len(names | _tools_of(example)) <= MOST_TOOLS and (example.calls or random.random() < 0.75):
            names |= _tools_of(example)
            examples.append(example)
    return App(app.name, [tool for tool in app.tools if tool["name"] in names], examples[:MOST_EXAMPLES])


def main() -> None:
    mix, random = Mix(imported=None), Random(0)
    apps: list[App] = []
    while len(apps) < APPS:
        apps += [app for drawn in mix(random) if (app := _trimmed(drawn, random)).tools and len(app.examples) > 1]
    replay.write(apps[:APPS])
    print(f"{replay.PATH}: {sum(len(app.examples) for app in apps[:APPS])} requests to {APPS} apps")


if __name__ == "__main__":
    main()
