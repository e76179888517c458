"""The command line. Each command imports its work only when it runs, which keeps `--help` quick."""

import atexit
import gc
import os
import signal
import sys
import warnings
from typing import Any

import click

from posecls.cli.app import app
from posecls.cli.bootstrap import bootstrap
from posecls.cli.classify import classify
from posecls.cli.console import fail, in_options, say
from posecls.cli.demo import demo
from posecls.cli.evaluate import evaluate
from posecls.cli.export import export
from posecls.cli.gestures import gestures
from posecls.cli.landmarks import landmarks
from posecls.cli.library import library
from posecls.cli.log import log
from posecls.cli.measure import measure
from posecls.cli.suggest import suggest
from posecls.cli.teach import teach
from posecls.core.errors import InputError, InputWarning, UnknownExerciseError, as_input_error

INTERRUPTED = 130  # the shell's status for Ctrl-C


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            with as_input_error(), warnings.catch_warnings(action="default", category=InputWarning):
                warnings.showwarning = lambda message, *_: say(in_options(str(message)))
                return super().invoke(context)
        except UnknownExerciseError as error:
            raise click.UsageError(str(error)) from error
        except InputError as error:
            fail(str(error))
            context.exit(1)
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        demo,
        app,
        classify,
        log,
        landmarks,
        bootstrap,
        suggest,
        teach,
        evaluate,
        export,
        library,
        measure,
        gestures,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="posecls")
def cli() -> None:
    """Read what a body does in a video. Start with: posecls classify VIDEO"""


def main() -> None:
    # Before NumPy loads: starting BLAS threads takes time, and our matrices are too small to use them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding removes half-written files. Under nohup, a closed terminal is to be ignored.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    atexit.register(gc.freeze)  # a last search for garbage would add a twentieth to a short clip's time
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    cli(prog_name="posecls")
