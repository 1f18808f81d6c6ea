"""The two steps as plain functions."""

import pytest

from staygone import BadAnswer, Client, Refused, drop_deleted, keep_current, reading_as


def test_ingestion_lets_all_but_deleted_and_erased_documents_through(service, chunks):
    passed = drop_deleted(service.indexer, chunks, source="catalog", id_of=lambda d: chunks[d][0])

    assert passed == ["public", "redacted", "restricted", "new"]


def test_ingestion_refuses_what_it_cannot_judge(service, impostor):
    with pytest.raises(Refused, match="unrestricted"):
        drop_deleted(service.app, ["erased"], source="catalog", id_of=str)
    with pytest.raises(ValueError, match="position 1 has no ID"):
        drop_deleted(service.indexer, ["a", None], source="catalog", id_of=lambda d: d)
    with pytest.raises(ValueError, match="id_prefix"):
        drop_deleted(service.indexer, ["/other/a.md"], source="handbook", sink="theirs", id_of=str)
    impostor.answer = (
        200,
        {"hits": [], "drops": [{"position": 0, "reason": "x"}], "unchecked": []},
    )
    with pytest.raises(BadAnswer):
        drop_deleted(Client(impostor.url, "token"), ["a"], source="catalog", id_of=str)


def test_ingestion_warns_if_it_knows_no_id(service, caplog):
    paths = [service.handbook / "index.md"]

    assert drop_deleted(service.indexer, paths, source="handbook", id_of=lambda d: d) == paths
    assert "knows none" in caplog.text


def test_principals_end_with_their_block(service, chunks):
    def kept(**more):
        ids = ["restricted", None, "", "public"]
        return keep_current(
            service.app, ids, source="catalog", id_of=lambda d: d, text_of=None, **more
        )

    with reading_as(["group:board"]):
        assert kept() == ["restricted", "public"]
        assert kept(principals=[]) == ["public"]
    assert kept() == ["public"]


@pytest.mark.parametrize(("drop_unchecked", "kept"), [(False, 1), (True, 0)])
def test_text_that_cannot_be_compared(service, drop_unchecked, kept):
    (service.handbook / "broken.pdf").write_text("%PDF-1.4")
    service.sync()
    hits = keep_current(
        service.app,
        ["Hello"],
        source="handbook",
        id_of=lambda _: "broken.pdf",
        text_of=str,
        drop_unchecked=drop_unchecked,
    )

    assert len(hits) == kept
