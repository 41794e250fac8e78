"""A workbook's zip file, unpacked within limits."""

import io
import re
import zipfile

from sim.base.errors import refusal

MAX_UNPACKED = 50 * 2**20
MAX_PARTS = 10_000
_ODS_PARTS = ("mimetype", "META-INF/manifest.xml", "content.xml", "styles.xml")


def unpack(content: bytes, shown: str) -> dict[str, bytes]:
    """The parts that cells are read from, each cut off at the size that it claims."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    listed = archive.infolist()
    if len(listed) > MAX_PARTS:
        raise refusal(shown, f"has more than {MAX_PARTS:,} sheets and pictures. Move other data to another file.")
    if sum(part.file_size for part in listed) > MAX_UNPACKED:
        raise refusal(shown, f"unpacks to more than {MAX_UNPACKED // 2**20} MB. Move other data to another file.")
    is_ods = "content.xml" in archive.namelist()
    parts = {}
    for part in listed:
        if part.filename in _ODS_PARTS if is_ods else part.filename.endswith((".xml", ".rels")):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("no spreadsheet compresses it this way")
            with archive.open(part) as file:
                parts[part.filename if is_ods else part.filename.lower()] = file.read(part.file_size)
    return parts


def repack(parts: dict[str, bytes]) -> io.BytesIO:
    """Zip the parts, so that calamine sees just the bytes that were checked, and no count of strings to allocate."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            is_strings = name.endswith("sharedstrings.xml")
            archive.writestr(name, re.sub(rb"uniqueCount(?=\s*=)", b"unique", content) if is_strings else content)
    file.seek(0)
    return file
