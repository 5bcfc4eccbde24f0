"""The agents behind the open pages."""

import json
import threading
from collections import OrderedDict
from typing import Any

from needle import scoring
from needle.agent import Needle
from needle.responses import Response
from needle.suites import ToolPlaces

_KEPT = 16


class Conversations:
    """Conversations by name. One starts afresh when its tools change, or when newer ones have crowded it out."""

    def __init__(self, **options: Any) -> None:
        self._options = options
        self._agents: OrderedDict[str, tuple[str, Needle]] = OrderedDict()
        self._lock = threading.Lock()

    def open_agent(self, tools: list[dict[str, Any]], places: ToolPlaces | None) -> Needle:
        return scoring.open_agent(tools, places, **self._options)

    def complete(self, name: str, tools: list[dict[str, Any]], places: ToolPlaces, system: str, query: str) -> Response:
        declared = json.dumps(tools)
        with self._lock:
            if name not in self._agents or self._agents[name][0] != declared:
                self._agents[name] = declared, self.open_agent(tools, places)
            self._agents.move_to_end(name)
            if len(self._agents) > _KEPT:
                self._agents.popitem(last=False)
            agent = self._agents[name][1]
            agent.set_facts(system)
            return agent.complete(query)

    def reset(self, name: str) -> None:
        with self._lock:
            if name in self._agents:
                self._agents[name][1].reset()
