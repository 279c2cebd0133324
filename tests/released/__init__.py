"""What release 1 saved; scripts/build_released_fixtures.py makes the archive, and shows what is in it."""

import tarfile
from pathlib import Path


def unpack(folder):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder
