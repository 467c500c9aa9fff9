import os
from pathlib import Path

import pytest
from hypothesis import settings

from wgtoon.cli import main
from wgtoon.renderer.gpu import adapters

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def corpus():
    """The public test models, which live beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED / "corpus"


@pytest.fixture(scope="session")
def opengl():
    """No package can mend this, so outside CI it is no reason to fail."""
    if adapters.too_old() and not os.environ.get("CI"):
        pytest.skip(adapters.how_to_get("gl"))


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and gives its output."""

    def run(*arguments):
        main([str(each) for each in arguments])
        return capsys.readouterr()

    return run


@pytest.fixture
def cli_error(cli):
    """Runs a command that must fail, and gives its message."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            cli(*arguments)
        assert isinstance(stopped.value.code, str)
        return stopped.value.code

    return run
