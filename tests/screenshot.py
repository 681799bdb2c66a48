"""Take the README's picture from the real page: `python -m tests.screenshot`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import open_browser, type_in
from tests.support.server import TOKEN, running_server

ROOT = Path(__file__).parent.parent

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    shutil.copytree(ROOT / "examples/demo-workspace", folder / "tea-timer")
    with (
        running_server(folder, speech=True, flags=["--workspace", folder / "tea-timer"]) as server,
        open_browser(folder) as browser,
        browser.page(f"{server.url}/#token={TOKEN}", viewport={"width": 1280, "height": 1010}) as page,
    ):
        type_in(page, "List files in src and then create a backup folder")
        expect(page.locator(".speech")).to_contain_text("Created")
        type_in(page, "Delete all the log files")
        expect(page.locator("[data-approves]")).to_be_enabled()
        page.locator("#text").blur()
        expect(page.locator("#state")).to_have_text("Ready")
        page.screenshot(path=ROOT / "docs/page.png")
