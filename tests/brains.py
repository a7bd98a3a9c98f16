"""Brains for tests that make too many to write each to a file."""

import json
import re
from pathlib import Path

from impel.content.folder import ContentFolder, brain_files
from impel.content.loader import load_text
from impel.limits import Limits

ROOT = Path(__file__).resolve().parents[1]
CONTENT = ROOT / "content"
# The example brains that decide by themselves.
CONCRETE = [file for file in brain_files(CONTENT) if not ContentFolder(CONTENT, Limits()).is_abstract_file(file)]


def brain_from(document, **limits):
    text = json.dumps({"impel": 1, **document}, ensure_ascii=False)
    text = re.sub(r"(?<=[ -])Infinity(?=[,}\]])", ".inf", text)
    return load_text(ContentFolder(CONTENT, Limits(**limits)), Path("generated.yaml"), text.encode())
