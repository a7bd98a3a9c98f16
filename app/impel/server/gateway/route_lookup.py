"""Finds a request's route as the router will, so that no path is guarded as one route and answered by another."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from starlette.routing import BaseRoute, Match
from starlette.types import Scope

from impel.server.guard import DEFAULT, Permission, permission_of
from impel.server.routing import DecidingRoute

_MOST_KEPT_PATHS = 1024
_LONGEST_KEPT_PATH = 256


class RouteMatch(NamedTuple):
    route: BaseRoute | None
    permission: Permission
    path_parameters: Mapping[str, str]
    # Where there is no route: the first that has this path, but takes another method.
    route_of_path: BaseRoute | None = None


class RouteLookup:
    """Routes are only ever added at the end, so the first that a path has matched stays the first."""

    def __init__(self, routes: Sequence[BaseRoute]) -> None:
        self._routes = routes
        # A game asks for the same few paths again and again.
        self._deciding: dict[tuple[str | None, str], RouteMatch] = {}

    def find(self, scope: Scope) -> RouteMatch:
        key = scope.get("method"), scope["path"]
        if match := self._deciding.get(key):
            return match
        match = self._search(scope)
        if isinstance(match.route, DecidingRoute) and len(scope["path"]) <= _LONGEST_KEPT_PATH:
            if len(self._deciding) >= _MOST_KEPT_PATHS:
                self._deciding.clear()
            self._deciding[key] = match
        return match

    def _search(self, scope: Scope) -> RouteMatch:
        route_of_path = None
        for route in self._routes:
            match, found = route.matches(scope)
            if match is Match.FULL:
                return RouteMatch(route, permission_of(route), found.get("path_params", {}))
            if match is Match.PARTIAL:
                route_of_path = route_of_path or route
        return RouteMatch(None, DEFAULT, {}, route_of_path)
