"""Builds exported crates into headless Bevy programs, and runs them."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bevy_export.defaults import look_functions
from bevy_export.template import fill
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.support.cache import cache_folder
from wgsl.support.errors import MissingToolError, WgtoonError
from wgsl.support.files import replacing
from wgsl.support.folder import write_folder
from wgtoon.exporters.bevy import BevyExporter
from wgtoon.exporters.bevy.looks import named_looks
from wgtoon.exporters.exporter import encoded
from wgtoon.looks.look import Look

# Each holds programs of a few hundred megabytes. Bevy itself is compiled once for all of them.
_KEPT_WORKSPACES = 4
_REPORTED_LINES = 40
_RUN_TIMEOUT_SECONDS = 900


class BevyError(WgtoonError, RuntimeError):
    """An exported crate that does not build, run or draw as it should."""


class BevyApp:
    """A Cargo workspace in the cache, holding exported crates and some programs.

    Each of `crates` is a look or several. `programs` maps names to Rust source, which can use
    the crates as `look_0`, `look_1` and so on, and `headless`, which is in bevy_export/templates.
    """

    def __init__(
        self,
        crates: Sequence[Look | Sequence[Look]],
        programs: Mapping[str, str],
        bevy: str = DEFAULT_VERSION,
        *,
        release: bool = False,
        default_features: bool = True,
        dependencies: str = "",
    ) -> None:
        """`default_features` are the exported crates'. `dependencies` are lines for Cargo.toml."""
        self.version, self._release = as_version(bevy), release
        self._dependencies = dependencies
        self._features = f"default-features = {str(default_features).lower()}"
        self._crates = [named_looks(each) for each in crates]
        self.looks = [look.recolored() for each in self._crates for look in each.values()]
        """In the order that `headless::insert_look` numbers them."""
        self._target = cache_folder() / "bevy-target" / self.version.name
        self._workspaces = cache_folder() / "bevy-apps" / self.version.name
        # Cargo tells builds apart by name and date alone, so the names carry the content's digest.
        content = sorted(self._files(programs, "any").items())
        self._digest = hashlib.sha256(repr(content).encode()).hexdigest()[:12]
        self.folder = self._workspaces / self._digest
        write_folder(self.folder, self._files(programs, self._digest), force=True)
        os.utime(self.folder)

    def build(self, *, show_progress: bool = False, environment: Mapping[str, str] = {}) -> None:
        if (cargo := shutil.which("cargo")) is None:
            raise MissingToolError("Running Bevy needs cargo. Install Rust with rustup.")
        # Starting from the last lock file keeps new releases from recompiling Bevy.
        shared_lock, lock = self._workspaces / "Cargo.lock", self.folder / "Cargo.lock"
        if shared_lock.exists() and not lock.exists():
            shutil.copyfile(shared_lock, lock)
        profile = ["--release"] if self._release else []
        finished = subprocess.run(
            [cargo, "build", *profile],
            cwd=self.folder,
            env={**os.environ, "CARGO_TARGET_DIR": str(self._target), **environment},
            stderr=None if show_progress else subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        if finished.returncode:
            report = _tail(finished.stderr or "")
            raise BevyError(f"Cargo could not build {self.folder}.\n{report}".strip())
        with replacing(shared_lock) as scratch:
            shutil.copyfile(lock, scratch)
        self._prune()

    def path_of(self, program: str) -> Path:
        folder = self._target / ("release" if self._release else "debug")
        return folder / f"{program}_{self._digest}{'.exe' * (sys.platform == 'win32')}"

    def run(self, program: str, *arguments: str | Path, environment: Mapping[str, str] = {}) -> str:
        """Its output. Bevy carries on after most errors, so one in its log is a failure too."""
        quiet = {"NO_COLOR": "1", "RUST_LOG": "error", "RUST_BACKTRACE": "0"}
        try:
            finished = subprocess.run(
                [self.path_of(program), *arguments],
                env={**os.environ, **quiet, **environment},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_RUN_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BevyError(f"Bevy {self.version.name} did not finish: {error}") from None
        if finished.returncode or re.search(r"(?m)^\S+ +ERROR ", finished.stderr):
            report = "\n".join(finished.stderr.strip().splitlines()[:_REPORTED_LINES])
            # A crash in the driver prints nothing, so its signal is the only clue.
            status = finished.returncode
            how = f"crashed: {signal.strsignal(-status)}" if status < 0 else "failed"
            raise BevyError(f"Bevy {self.version.name} {how}.\n{report}".strip())
        return finished.stdout

    def _files(self, programs: Mapping[str, str], digest: str) -> dict[str, bytes]:
        files, dependencies, plugins, components = {}, self._dependencies, "", []
        for index, looks in enumerate(self._crates):
            name = f"look_{index}"
            exporter = BevyExporter(f"{name}_{digest}", self.version.name, looks)
            for path, content in encoded(exporter.files(self.looks[0])).items():
                files[f"{name}/{path}"] = content
            source = f'path = "{name}", package = "{name}_{digest}", {self._features}'
            dependencies += f"{name} = {{ {source} }}\n"
            plugins += f"app.add_plugins({name}::LookPlugin);\n"
            for function in look_functions(looks).values():
                components.append(f"{name}::Look {{ smooth_edges, ..{name}::Look::{function}() }}")
        insertions = "".join(f"{n} => entity.insert({x}),\n" for n, x in enumerate(components))
        values = {
            **self.version.placeholders,
            "PACKAGE": f"headless_{digest}",
            "LOOKS": dependencies,
            "PLUGINS": plugins,
            "INSERTIONS": insertions,
        }
        texts = {
            "Cargo.toml": fill("headless/Cargo.toml", values),
            "src/lib.rs": fill("headless/lib.rs", values),
            **{f"src/bin/{name}_{digest}.rs": source for name, source in programs.items()},
        }
        return files | encoded(texts)

    def _prune(self) -> None:
        with suppress(OSError):
            folders = [each for each in self._workspaces.iterdir() if each.is_dir()]
            folders.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
            for old in folders[_KEPT_WORKSPACES:]:
                for built in list(self._target.rglob(f"*_{old.name}*")):
                    if built.is_dir():
                        shutil.rmtree(built)
                    else:
                        built.unlink(missing_ok=True)
                shutil.rmtree(old)


def _tail(report: str) -> str:
    """From Cargo's first error."""
    lines = report.splitlines()
    first = next((at for at, line in enumerate(lines) if line.startswith("error")), 0)
    return "\n".join(lines[first : first + _REPORTED_LINES])
