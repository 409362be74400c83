"""Run by each Python that a service starts, since its folder is on PYTHONPATH. Python 2 must be able to read it."""
import os
import sys


def _run_the_hidden_one(here):
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


if sys.version_info >= (3, 5):
    if os.environ.get("REHEARSAL_REDIRECTS"):
        import rehearsal_libraries
        import rehearsal_redirects

        rehearsal_redirects.install()
        rehearsal_libraries.install()
    _run_the_hidden_one(os.path.dirname(__file__))
