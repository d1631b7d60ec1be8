"""Release 1.0.0's own code, for the upgrade's test and for the benchmarks."""

import os
import tarfile
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

# A checkout may have no history, so that release's code is kept with its promises. It was made with
#   git archive COMMIT engine proto replay server clients pyproject.toml | xz -9e
_COMMIT = "37ceb6b9d321084ef819d66471d5ef6aeaea6aea"
_CODE = Path(__file__).parents[1] / "promises" / "code-1.0.0.tar.xz"


@contextmanager
def first_release():
    """Gives the variable that makes Python load release 1.0.0 in the place of this one."""
    with tempfile.TemporaryDirectory(prefix="first-release-") as folder:
        with tarfile.open(_CODE) as code:
            assert code.pax_headers["comment"] == _COMMIT
            code.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
            code.extractall(folder)
        build = tomllib.loads(Path(folder, "pyproject.toml").read_text())["tool"]["hatch"]["build"]
        parents = {str(Path(folder, each).parent) for each in build["targets"]["wheel"]["packages"]}
        yield {"PYTHONPATH": os.pathsep.join(parents)}
