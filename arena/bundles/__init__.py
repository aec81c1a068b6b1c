"""A bot's file, folder or zip as an immutable copy that is named by its content."""

from arena.bundles.manifest import Manifest
from arena.bundles.reading import read_bundle
from arena.bundles.shelf import Bundle, open_bundle

__all__ = ["Bundle", "Manifest", "open_bundle", "read_bundle"]
