"""wgtoon with one `render()` for each frame, which waits for its picture as the peers do."""

from functools import partial

from benchmarks.contenders import with_wgtoon

prepare = partial(with_wgtoon.prepare, pipelined=False)
