"""A tree as a dict: a key that ends in / is a folder."""

import os
import shutil
import stat


def lay(root, files):
    root.mkdir(exist_ok=True)
    for child in root.iterdir():
        shutil.rmtree(child) if child.is_dir() and not child.is_symlink() else child.unlink()
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def read(root):
    """Files with their text, and empty folders."""
    tree = {}
    for path in _visible(root):
        name = path.relative_to(root).as_posix()
        if path.is_file():
            tree[name] = path.read_bytes().decode(errors="replace")
        elif path.is_dir() and not any(path.iterdir()):
            tree[f"{name}/"] = ""
    return tree


def exactly(root):
    """Every entry with its mode, and its bytes or where it links to."""
    state = {}
    for path in _visible(root):
        mode = path.lstat().st_mode
        body = os.readlink(path) if stat.S_ISLNK(mode) else path.read_bytes() if stat.S_ISREG(mode) else None
        state[path.relative_to(root).as_posix()] = (mode, body)
    return state


def _visible(root):
    return [path for path in root.rglob("*") if ".saychain-trash" not in path.parts]
