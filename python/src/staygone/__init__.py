"""The client of Staygone's HTTP API, and checks for a pipeline that keeps its own index.

The frameworks' adapters are in `staygone.langchain` and `staygone.llamaindex`.
"""

from . import results
from .client import Client
from .errors import BadAnswer, Refused, StaygoneError, Unavailable
from .ingestion import drop_deleted
from .retrieval import keep_current, reading_as

__all__ = [
    "BadAnswer",
    "Client",
    "Refused",
    "StaygoneError",
    "Unavailable",
    "drop_deleted",
    "keep_current",
    "reading_as",
    "results",
]
