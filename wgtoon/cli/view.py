"""`wgtoon view`."""

from pathlib import Path

from wgtoon.cli.options import CameraOptions, ImageOptions, LookOptions, SceneOptions, parse_size


def view(
    model: Path | None = None,
    /,
    *,
    size: str | None = None,
    clip: str | None = None,
    time: float = 0.0,
    look: LookOptions | None = None,
    scene: SceneOptions | None = None,
    camera: CameraOptions | None = None,
    image: ImageOptions | None = None,
) -> None:
    """Tune a look by eye in a window, then save or export it.

    Args:
        model: A glTF, GLB, VRM, OBJ, STL or PLY file. Without one, the demo scene.
        size: WIDTHxHEIGHT of the picture, without the panel.
        clip: The animation to pose the model with.
        time: Seconds into that animation.
    """
    from wgtoon.viewer.launch import launch
    from wgtoon.viewer.state import Model, ViewerState

    look, scene = look or LookOptions(), scene or SceneOptions()
    choice = look.choose()
    arguments = ([str(model.absolute())] if model else []) + scene.arguments()
    name = model.name if model else "Demo scene"
    state = ViewerState(Model(scene.build(model), name, arguments), look.look, scene.root)
    state.look = choice.for_scene(state.scene) or state.look
    state.other_inputs = choice.inputs
    launch(
        state,
        size=parse_size(size) if size else None,
        clip=clip,
        time=time,
        **(camera or CameraOptions()).build(),
        **(image or ImageOptions()).build(),
    )
