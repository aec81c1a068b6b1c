"""A folder of wheels that stands in for a package index."""

import os
import zipfile


class WheelHouse:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.variables = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(folder),
        }

    def add(self, name, files, needs=(), tag="py3-none-any"):
        info = f"{name}-1.0.dist-info"
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1.0"]
        metadata += [f"Requires-Dist: {need}" for need in needs]
        files = files | {
            f"{info}/METADATA": "\n".join(metadata),
            f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
            f"{info}/RECORD": "",
        }
        with zipfile.ZipFile(self.folder / f"{name}-1.0-{tag}.whl", "w") as wheel:
            for path, text in files.items():
                wheel.writestr(path, text)
