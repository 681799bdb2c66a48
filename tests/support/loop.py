"""Name any callback that holds the event loop.

It counts the thread's own processor time, so a busy machine makes no difference. Nor does the garbage collector, which
stops whoever happens to be running.
"""

import asyncio
import gc
import threading
import time
from contextlib import contextmanager
from pathlib import Path

_ROOT = Path(__file__).parents[2]


@contextmanager
def loop_kept_free(seconds):
    """Fails if a callback of this thread's loop takes longer. The test's own task, which enters it, isn't watched."""
    own, thread, run = asyncio.current_task(), threading.get_ident(), asyncio.Handle._run
    collected, holders = [0.0], []

    def collecting(phase, _):
        if threading.get_ident() == thread:
            collected[0] += time.thread_time() * (1 if phase == "stop" else -1)

    def timed(handle):
        task = getattr(handle._callback, "__self__", None)
        if threading.get_ident() != thread or task is own:
            return run(handle)
        resumed, began = _waiting_at(task), time.thread_time() - collected[0]
        run(handle)
        if (took := time.thread_time() - collected[0] - began) > seconds:
            between = f"from {_named(resumed) or 'its start'} to {_named(_waiting_at(task)) or 'its end'}"
            holders.append(
                f"{took:.2f} s: {f'{task.get_name()}, {between}' if isinstance(task, asyncio.Task) else handle}"
            )
        return None

    asyncio.Handle._run = timed
    gc.callbacks.append(collecting)
    try:
        yield
    finally:
        asyncio.Handle._run = run
        gc.callbacks.remove(collecting)
    assert not holders, "\n".join([f"These held the event loop for over {seconds} s of processor time:", *holders])


def _waiting_at(task):
    places, step = [], task.get_coro() if isinstance(task, asyncio.Task) else None
    while frame := getattr(step, "cr_frame", None):
        places.append((frame.f_code, frame.f_lineno))
        step = step.cr_await
    return places


def _named(places):
    """The innermost of ours, or else of a library's."""
    ours = [
        place for place in places if place[0].co_filename.startswith(str(_ROOT)) and ".venv" not in place[0].co_filename
    ]
    for code, line in (ours or places)[-1:]:
        return f"{code.co_qualname} ({Path(code.co_filename).name}:{line})"
    return None
