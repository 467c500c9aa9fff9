"""Opens the viewer in a window, or in a notebook's cell."""

import os
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from wgsl.params.values import VectorLike, as_number, as_vector
from wgsl.support.errors import InvalidValueError, MissingToolError
from wgsl.support.files import PathLike
from wgtoon.core.backdrops import BackgroundLike, as_background
from wgtoon.core.images import as_size
from wgtoon.looks.look import LookLike
from wgtoon.scene.camera import DEFAULT_YAW
from wgtoon.scene.framing import natural_pitch
from wgtoon.scene.rigs.expressions import ExpressionLike, weights_in
from wgtoon.scene.rigs.gaze import GazeLike, as_gaze
from wgtoon.scene.scene import Scene, as_scene
from wgtoon.scene.subjects import as_frame
from wgtoon.viewer.orbit import Orbit
from wgtoon.viewer.state import Model, ViewerState, load_model

if TYPE_CHECKING:
    from wgtoon.viewer.viewer import Viewer

_WINDOW_PICTURE = (920, 720)
_NOTEBOOK_PICTURE = (560, 520)


def view(
    scene: Scene | PathLike | None = None,
    look: LookLike = None,
    *,
    root: PathLike | None = None,
    size: tuple[int, int] | None = None,
    clip: str | None = None,
    time: float = 0.0,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    camera: str | None = None,
    frame: str | None = None,
    yaw: float = DEFAULT_YAW,
    pitch: float | None = None,
    orthographic: bool = False,
    zoom: float = 1.0,
    target: VectorLike | None = None,
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
) -> "Viewer":
    """Tunes a look by eye. Returns when the window closes, or at once in a notebook.

    `scene` may be a model's path; with none, it is the demo scene. A `look` given as a path is
    reloaded when the file changes, and saved to it. `size` is the picture's, without the panel.
    `root` is as for `load`.
    """
    state = ViewerState(_as_model(scene, root), look, root)
    return launch(
        state,
        size=size,
        clip=clip,
        time=time,
        expression=expression,
        gaze=gaze,
        camera=camera,
        frame=frame,
        yaw=yaw,
        pitch=pitch,
        orthographic=orthographic,
        zoom=zoom,
        target=target,
        antialias=antialias,
        background=background,
        backend=backend,
    )


def launch(
    state: ViewerState,
    *,
    size: tuple[int, int] | None,
    clip: str | None,
    time: float,
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    camera: str | None = None,
    frame: str | None = None,
    yaw: float = DEFAULT_YAW,
    pitch: float | None = None,
    orthographic: bool,
    zoom: float = 1.0,
    target: VectorLike | None = None,
    antialias: bool,
    background: BackgroundLike,
    backend: str | None,
) -> "Viewer":
    try:
        import imgui_bundle  # noqa: F401
    except ImportError:
        raise MissingToolError(
            "The viewer needs imgui-bundle: pip install imgui-bundle. On an Intel Mac, or before "
            "macOS 14, pip compiles it, so run xcode-select --install first."
        ) from None
    from wgtoon.viewer.panel.layout import window_size

    pitch = natural_pitch(state.scene, as_frame(frame)) if pitch is None else pitch
    state.orbit = Orbit(
        as_number(yaw, "yaw"), as_number(pitch, "pitch", -90, 90), bool(orthographic)
    )
    # Wrong names are refused before any window opens.
    state.scene.pose(clip, time, expression)
    state.clip, state.time = clip, float(time)
    state.acting.expression, state.acting.frame = dict(weights_in(expression)), frame
    state.acting.gaze = "camera" if isinstance(gaze, str) and gaze == "camera" else as_gaze(gaze)
    if camera is not None and (zoom != 1 or target is not None):
        raise InvalidValueError("The viewer shows a camera of the file without a zoom or a target.")
    aim = None if target is None else as_vector(target, "target")
    state.orbit = replace(state.orbit, zoom=zoom, target=aim)
    state.own_camera = camera
    state.shot()
    state.background = as_background(background)
    state.antialias, state.backend = bool(antialias), backend
    if _in_notebook():
        return _run_in_cell(state, window_size(as_size(size or _NOTEBOOK_PICTURE)))

    from wgtoon.viewer.window import run_window

    return run_window(state, window_size(as_size(size or _WINDOW_PICTURE)))


def _as_model(scene: Scene | PathLike | None, root: PathLike | None) -> Model:
    if scene is None:
        from wgtoon.demo import demo_scene

        return Model(demo_scene(), "Demo scene", [])
    if isinstance(scene, (str, os.PathLike)):
        return load_model(scene, root)
    return Model(as_scene(scene))


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _run_in_cell(state: ViewerState, size: tuple[int, int]) -> "Viewer":
    from wgtoon.viewer.viewer import Viewer

    try:
        import simplejpeg  # noqa: F401  (Without it, rendercanvas shows nothing and says nothing.)
        from rendercanvas.anywidget import RenderCanvas, loop
    except ImportError:
        raise MissingToolError(
            'In a notebook the viewer needs more packages: pip install "wgtoon[notebook]"'
        ) from None
    viewer = Viewer(state, RenderCanvas(size=size, update_mode="ondemand"))
    viewer.keep_polling(loop.call_later)
    return viewer
