"""The command line. Commands import what they need when they run, so `--help` is quick."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, Parameter

from wgsl.support.errors import WgtoonError, WgtoonWarning
from wgtoon.cli.animate import animate
from wgtoon.cli.doctor import doctor
from wgtoon.cli.export import export
from wgtoon.cli.info import info
from wgtoon.cli.looks import looks
from wgtoon.cli.render import render
from wgtoon.cli.sheet import sheet
from wgtoon.cli.validate import validate
from wgtoon.cli.view import view

_INTERRUPTED = 130


def build_app() -> App:
    app = App(
        name="wgtoon",
        help="Toon shading written once in WGSL: rendered from Python, exported to Bevy.",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app.command(export)
    for command in (render, animate, sheet, view, looks, validate, info, doctor):
        app.command(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # Being terminated then cleans up half-written files, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with warnings.catch_warnings(action="always", category=WgtoonWarning):
        warnings.showwarning = lambda message, *_: print(f"note: {message}", file=sys.stderr)
        try:
            build_app()(arguments)
        except WgtoonError as error:
            sys.exit(f"error: {error}")
        except MemoryError:
            sys.exit("error: There is not enough memory. Try a smaller size or model.")
        except BrokenPipeError:  # As after `| head`. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)
