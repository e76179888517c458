"""The live page, and the plans and settings that it remembers."""

import json
from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from posecls.app.web import known_names, page, read_body, studio_of
from posecls.core.errors import InputError
from posecls.log.athletes import athlete_name
from posecls.log.settings import read_settings, write_settings
from posecls.reports.review import SKELETON

NAMED_PLAN = "plan:"  # begins the name of a saved plan's setting
MAX_PLAN_NAME_LETTERS = 60
LIMITS = {"sets": 100, "target": 1000, "rest": 3600}


def show(request: Request) -> Response:
    log = studio_of(request).log
    remembered = {"athletes": log.athletes(), "settings": read_settings(log.path)}
    return page(request, "live", skeleton=SKELETON, limits=LIMITS, **remembered, **known_names())


async def remember(request: Request) -> Response:
    """Take a JSON object of settings. Null removes one."""
    try:
        changes = json.loads(await read_body(request))
        checked = {name: None if value is None else _check_for(name)(value) for name, value in changes.items()}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError("those are not settings of the app") from error
    await run_in_threadpool(write_settings, studio_of(request).log.path, checked)
    return JSONResponse({})


def _check_for(name: str) -> Callable[[Any], Any]:
    if name.startswith(NAMED_PLAN) and name.isprintable() and len(name) <= len(NAMED_PLAN) + MAX_PLAN_NAME_LETTERS:
        return _checked_plan
    checks: dict[str, Callable[[Any], Any]] = {"plan": _checked_plan, "athlete": athlete_name}
    return (checks | dict.fromkeys(("muted", "count_at_turn"), bool))[name]


def _checked_plan(sets: list[dict[str, Any]]) -> list[dict[str, Any]]:
    plan = [{key: planned[key] for key in ("name", "target", "rest")} for planned in sets]
    if len(plan) > LIMITS["sets"] or not all(
        isinstance(planned["name"], str)
        and planned["target"] in range(1, LIMITS["target"] + 1)
        and planned["rest"] in range(LIMITS["rest"] + 1)
        for planned in plan
    ):
        raise InputError(
            "a plan has up to {sets} sets, targets from 1 to {target}, and rests up to {rest} s".format(**LIMITS)
        )
    return plan
