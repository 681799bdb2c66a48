from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def recipes() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
