"""Check the reasoning in a Markdown vault. The names below are the whole public API."""

from typing import TYPE_CHECKING

from mindnet.model.errors import MindnetError
from mindnet.model.version import VERSION

if TYPE_CHECKING:
    from mindnet.api import ChangeReport, CheckReport, GapsReport, ImpactReport, Report, ShowReport, Vault, open_vault

__version__ = VERSION
__all__ = [
    "ChangeReport",
    "CheckReport",
    "GapsReport",
    "ImpactReport",
    "MindnetError",
    "Report",
    "ShowReport",
    "Vault",
    "__version__",
    "open_vault",
]


def __getattr__(name: str) -> object:
    """Imports the API at its first use, so that commands do not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'mindnet' has no attribute {name!r}")
    from mindnet import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
