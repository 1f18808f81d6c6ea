"""Turns the Perl FAQ into a collection in BEIR's layout: each question must find its own answer.

Usage: python3 bench/perlfaq.py FOLDER_WITH_PERLFAQ1.POD OUTPUT_FOLDER
"""

import json
import re
import sys
from pathlib import Path


def plain(pod: str) -> str:
    """Drops the markup, and the links, which often quote a question."""
    pod = re.sub(r"[XL]<[^<>]*>|^=\w+", "", pod, flags=re.MULTILINE)
    return re.sub(r"[BCFIS]<([^<>]*)>", r"\1", pod).strip()


def main(pods: Path, output: Path) -> None:
    entries: list[list[str]] = []
    for part in range(1, 10):
        pod = (pods / f"perlfaq{part}.pod").read_text(encoding="utf-8")
        for entry in re.split(r"^=head2 ", pod, flags=re.MULTILINE)[1:]:
            entries.append(entry.split("\n=head1")[0].split("\n\n", 1))

    (output / "qrels").mkdir(parents=True)
    for side, name in enumerate(("queries", "corpus")):
        rows = [{"_id": str(n), "text": plain(entry[side])} for n, entry in enumerate(entries)]
        (output / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for first, split in enumerate(("dev", "test")):
        labels = "".join(f"{n}\t{n}\t1\n" for n in range(first, len(entries), 2))
        (output / "qrels" / f"{split}.tsv").write_text("query-id\tcorpus-id\tscore\n" + labels)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
