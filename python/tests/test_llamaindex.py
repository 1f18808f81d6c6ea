import asyncio
import pickle

import pytest
from llama_index.core import (
    Document,
    MockEmbedding,
    Settings,
    SimpleDirectoryReader,
    VectorStoreIndex,
)
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.llms import MockLLM
from llama_index.core.node_parser import TokenTextSplitter
from llama_index.core.schema import NodeWithScore, TextNode

from staygone import Unavailable, reading_as
from staygone.llamaindex import DropDeleted, StaygonePostprocessor

# The defaults would fetch a tokenizer and call OpenAI.
Settings.tokenizer = str.split
Settings.embed_model = MockEmbedding(embed_dim=8)
Settings.llm = MockLLM()
Settings.node_parser = TokenTextSplitter(chunk_size=20, chunk_overlap=0, tokenizer=str.split)


def fates(response):
    return sorted(hit.metadata["fate"] for hit in response.source_nodes)


def engine_over(index, **options):
    postprocessor = StaygonePostprocessor(**options)
    return index.as_query_engine(similarity_top_k=50, node_postprocessors=[postprocessor])


@pytest.fixture
def index(chunks):
    nodes = [
        TextNode(text=text, metadata={"file_path": id, "fate": fate})
        for fate, (id, text) in chunks.items()
    ]
    return VectorStoreIndex([*nodes, TextNode(text="Nameless", metadata={"fate": "no ID"})])


def test_one_engine_serves_each_reader_their_own(service, index):
    engine = engine_over(index, client=service.app, source="catalog")

    async def ask(principals):
        with reading_as(principals):
            return fates(await engine.aquery("leave"))

    async def both():
        return await asyncio.gather(ask(["group:board"]), ask([]))

    with reading_as(["group:board"]):
        assert fates(engine.query("leave")) == ["public", "restricted"]
    assert fates(engine.query("leave")) == ["public"]
    assert asyncio.run(both()) == [["public", "restricted"], ["public"]]


def test_a_folder_that_changes_after_it_was_indexed(service):
    canteen = "The canteen opens at noon and closes at two on every working day of the week.\n\n"
    bonus = "Directors receive an undisclosed bonus of ninety thousand pounds each spring.\n"
    edited, removed = service.handbook / "edited.md", service.handbook / "removed.md"
    edited.write_text(canteen * 2 + bonus)
    removed.write_text("Bicycles belong in the shed.")
    service.sync()
    index = VectorStoreIndex.from_documents(
        SimpleDirectoryReader(input_files=[edited, removed]).load_data()
    )
    engine = engine_over(index, client=service.app, source="handbook", sink="theirs")
    assert len(engine.query("rules").source_nodes) == len(index.docstore.docs) > 2

    edited.write_text(canteen * 2)
    removed.unlink()
    service.sync()

    # The mock model answers with its prompt.
    prompt = str(engine.query("rules"))
    assert "canteen" in prompt
    assert not any(word in prompt for word in ("Directors", "bonus", "ninety", "Bicycles"))


def test_a_pipelines_cache_does_not_bring_a_deleted_document_back(service):
    service.job.send_batch("catalog", [{"id": "cached", "generation": 1, "text": "Garden"}])
    documents = [Document(text="Garden", metadata={"file_path": "cached"})]
    step = DropDeleted(client=service.indexer, source="catalog")
    pipeline = IngestionPipeline(transformations=[step, Settings.node_parser])
    assert len(pipeline.run(documents=documents)) == 1

    service.admin.delete("catalog", "cached")

    assert list(pipeline.run(documents=documents)) == []
    assert list(asyncio.run(pipeline.arun(documents=documents))) == []
    # A pipeline with several workers pickles its steps.
    assert pickle.loads(pickle.dumps(step))(documents) == []
    assert "0123456789abcdef" not in step.to_json() + repr(step)


def test_nothing_passes_while_the_service_is_down(down):
    node = TextNode(text="Garden", metadata={"file_path": "a"})
    postprocessor = StaygonePostprocessor(client=down, source="catalog")

    with pytest.raises(Unavailable):
        postprocessor.postprocess_nodes([NodeWithScore(node=node)])
    with pytest.raises(Unavailable):
        asyncio.run(postprocessor.apostprocess_nodes([NodeWithScore(node=node)]))
    with pytest.raises(Unavailable):
        DropDeleted(client=down, source="catalog")([node])
