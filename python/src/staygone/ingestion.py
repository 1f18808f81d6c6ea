"""The step that keeps a late job from indexing a deleted document again."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from ._ids import as_id
from .client import Client
from .errors import BadAnswer

T = TypeVar("T")

_log = logging.getLogger("staygone")

_GONE = {"deleted", "erased"}
_NOT_GONE = {"unknown", "refetching"}


def drop_deleted(
    client: Client,
    documents: Iterable[T],
    *,
    source: str,
    id_of: Callable[[T], object],
    sink: str | None = None,
) -> list[T]:
    """Returns the documents, in order, without those that were deleted or erased.

    New, edited and restricted documents pass. The token needs `unrestricted: true`, since to any
    other an erased record looks like a new one. `sink` names the sink whose ID format they have.

    A document with no usable ID raises `ValueError`: it could be a deleted one, or a new one.
    """
    given = list(documents)
    ids = [as_id(id_of(document)) for document in given]
    if None in ids:
        raise ValueError(
            f"The document at position {ids.index(None)} has no ID, so it cannot be checked. "
            "Name the metadata key that has the record's ID."
        )
    distinct = list(dict.fromkeys(ids))
    hits = [{"source": source, "id": id} for id in distinct]
    drops = client.filter(hits, unrestricted=True, sink=sink).drops
    for drop in drops:
        if drop.reason == "unmapped":
            raise ValueError(
                f"The ID of the document at position {ids.index(distinct[drop.position])} is not "
                f"one of source '{source}'. Check the sink's id_prefix, and the metadata key."
            )
        if drop.reason not in _GONE | _NOT_GONE:
            raise BadAnswer.that("gives a reason that this package does not know")
    if distinct and sum(drop.reason == "unknown" for drop in drops) == len(distinct):
        _log.warning(
            "Source '%s' knows none of these %d IDs, so all pass as new. If they are not new, "
            "name the sink whose ID format they have, or check the metadata key.",
            source,
            len(distinct),
        )
    gone = {distinct[drop.position] for drop in drops if drop.reason in _GONE}
    return [document for document, id in zip(given, ids, strict=True) if id not in gone]
