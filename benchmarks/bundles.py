"""Time reading and keeping a bot with 100 MB of weights, before and after one-line edits."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from arena.bundles import read_bundle

MB = 1 << 20
EDITS = 9


def seconds_to_keep(bot: Path, shelf: Path, version: int) -> float:
    (bot / "bot.py").write_text(f"VERSION = {version}\ndef choose(view): ...\n")
    start = time.perf_counter()
    with read_bundle(bot, shelf) as bundle:
        bundle.keep()
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bot, shelf = Path(scratch, "bot"), Path(scratch, "shelf")
        bot.mkdir()
        (bot / "weights.bin").write_bytes(random.Random(0).randbytes(100 * MB))
        first, *edits = (seconds_to_keep(bot, shelf, version) for version in range(EDITS + 1))
        sizes = {path.stat().st_ino: path.stat().st_size for path in shelf.rglob("*")}
    print(f"first version: {first:.2f} s")
    print(f"after an edit: median {statistics.median(edits):.2f} s, worst {max(edits):.2f} s")
    print(f"{EDITS + 1} versions on disk: {sum(sizes.values()) / MB:.1f} MB")


if __name__ == "__main__":
    main()
