"""Files that a route hands out."""

import tempfile
from collections.abc import Iterator
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from arena.bundles import Bundle
from arena.bundles.limits import MB
from arena.bundles.packing import pack
from arena.home import Home


def bundle_download(home: Home, bundle: Bundle, name: str) -> StreamingResponse:
    def chunks() -> Iterator[bytes]:
        with tempfile.TemporaryFile(dir=home.cache) as file:
            pack(bundle.folder, file)
            file.seek(0)
            while chunk := file.read(MB):
                yield chunk

    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.zip"}
    return StreamingResponse(chunks(), media_type="application/zip", headers=headers)
