"""Draws each training step's apps from the written corpus and the imported sources."""

from __future__ import annotations

import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from needle.train import edits
from needle.train.examples import App

from .corpus_expand import expand_app
from .corpus_files import WrittenApp, read
from .vary_chains import add_chain
from .vary_requests import vary_requests
from .vary_tools import vary_tools

CORPUS = Path(__file__).parent / "corpus"
STEP_TOKENS = 3200


@dataclass(frozen=True)
class Share:
    weight: float  # How often one of its apps is drawn.
    requests: int = 12  # From each app drawn.
    joining: float = 0.15


# A written source is the corpus files whose names start with it.
SHARES = {
    "devices": Share(9, 16),
    "services": Share(6, 16),
    "api": Share(9, 14),
    "contrast": Share(8, 18, 0.08),
    "options": Share(3, 18, 0.08),
    "long": Share(6, 7, 0.1),
    "passages": Share(9, 6, 0),
    "spoken": Share(12, 18, 0.08),
    "sense": Share(13, 20, 0.08),
    "roles": Share(11, 18, 0.08),
    "errands": Share(6, 7, 0),
    "science": Share(11, 12, 0.08),
    "queries": Share(11, 12, 0.08),
    "records": Share(20, 7, 0),
    "templates": Share(1.5, 14, 0.2),
    "sealtools": Share(3.5, 8, 0.1),
    "sealtools_schemas": Share(2, 12, 0.25),
    "nestools": Share(1.5, 4, 0),
    "hammerbench": Share(1.5),
    "toolrl": Share(0.4, 6),
    "acebench": Share(0.6, 6),
    "callnavi": Share(0.5),
    "glaive": Share(0.2),
    "topv2": Share(3, 18),
    "sgd": Share(2, 14, 0.05),
    "snips": Share(1.2, 16),
}


def written_apps(paths: list[Path]) -> list[WrittenApp]:
    return [app for path in sorted(paths) for app in read(path, [])]


def _tokens(app: App) -> float:
    """About how many tokens' work it is to teach the app."""
    requests = sum((len(example.text) / 4 + 5) * (2 + len(example.calls) / 2) for example in app.examples)
    return requests + sum(len(str(tool)) / 7 for tool in app.tools)


class Mix:
    def __init__(self, imported: Path | None) -> None:
        self.sources: dict[str, list[WrittenApp] | list[App]] = {}
        for name in SHARES:
            if apps := written_apps(list(CORPUS.glob(f"{name}_*.apps"))):
                self.sources[name] = [app for app in apps if app.lines and app.tools]
            elif imported and (imported / f"{name}.pickle").exists():
                self.sources[name] = [
                    app for app in pickle.loads((imported / f"{name}.pickle").read_bytes()) if app.examples
                ]
        self.sizes = {
            name: [len(app.lines if isinstance(app, WrittenApp) else app.examples) ** 0.7 for app in apps]
            for name, apps in self.sources.items()
        }
        self.values_by_name: dict[str, list[str]] = defaultdict(list)
        for source in self.sources.values():
            for app in (app for app in source if isinstance(app, WrittenApp)):
                for (_, name), words in edits.values_of(expand_app(app, Random(0), [])).items():
                    self.values_by_name[name] += words

    def _draw(self, random: Random) -> App:
        (name,) = random.choices(list(self.sources), [SHARES[name].weight for name in self.sources])
        (index,) = random.choices(range(len(self.sizes[name])), self.sizes[name])
        app, share = self.sources[name][index], SHARES[name]
        if isinstance(app, WrittenApp):
            app = expand_app(app, random, [])
        elif len(app.examples) > 100:
            app = App(app.name, app.tools, random.sample(app.examples, 100))
        if name in ("devices", "services", "contrast", "spoken") and random.random() < 0.25:
            app = add_chain(app, edits.values_of(app), random)
        values = edits.values_of(app)
        # Other apps lend values of like length to a parameter of the same name.
        widened = {}
        for key, words in values.items():
            lent = random.choices(self.values_by_name.get(key[1]) or words, k=len(words) // 3)
            widened[key] = [*words, *(word for word in lent if len(word) <= max(map(len, words)) + 4)]
        examples = vary_requests(app, widened, share.requests, share.joining, random)
        return vary_tools(App(app.name, app.tools, examples), values, random)

    def __call__(self, random: Random) -> list[App]:
        apps = [self._draw(random)]
        while sum(map(_tokens, apps)) < STEP_TOKENS:
            apps.append(self._draw(random))
        return apps
