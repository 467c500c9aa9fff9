"""The command line. Commands import what they need when they run, so `--help` is quick."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cyclopts import App, Parameter

from wgsl.support.errors import WgtoonError, WgtoonWarning, printable
from wgtoon.cli.animate import animate
from wgtoon.cli.doctor import doctor
from wgtoon.cli.export import export
from wgtoon.cli.flatten import flatten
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
    for command in (render, animate, sheet, view, looks, flatten, validate, info, doctor):
        app.command(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # Our matrices are small, and idle BLAS threads spin on cores that the driver could use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Python's last search for garbage would only delay the exit.
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows has the ANSI code page, which cannot hold every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with _signals_as_interrupts(), warnings.catch_warnings(action="always", category=WgtoonWarning):
        warnings.showwarning = lambda text, *_: print(f"note: {printable(text)}", file=sys.stderr)
        try:
            build_app()(arguments)
            print(end="", flush=True)  # A full disk is reported here, and not as Python exits.
        except WgtoonError as error:
            sys.exit(f"error: {error}")
        except MemoryError:
            sys.exit("error: There is not enough memory. Try a smaller size or model.")
        except BrokenPipeError:  # The reader has had enough, as after `| head`.
            _discard_unwritable_output()
        except OSError as error:
            _discard_unwritable_output()
            sys.exit(f"error: {printable(error)}")
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """Being terminated or losing the terminal cleans up half-written files, as Ctrl-C does."""
    named = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGBREAK"))
    # A signal that is ignored, as under nohup, stays so.
    numbers = [each for each in named if each and signal.getsignal(each) != signal.SIG_IGN]

    def interrupt(number: int, _: object) -> None:
        if number != signal.SIGTERM:  # A closing terminal may signal twice, during the clean-up.
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler or signal.SIG_DFL)


def _discard_unwritable_output() -> None:
    """Python would otherwise try to write it again as it exits, and complain."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
