"""`wgtoon view`."""

from pathlib import Path

from wgtoon.cli.acting import ActingOptions, FrameOptions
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
    acting: ActingOptions | None = None,
    camera: CameraOptions | None = None,
    framing: FrameOptions | None = None,
    image: ImageOptions | None = None,
) -> None:
    """Tune a look by eye in a window, then save or export it.

    Args:
        model: A glTF, VRM, FBX, OBJ, STL or other model file. Without one, the demo scene.
        size: WIDTHxHEIGHT of the picture, without the panel.
        clip: The animation to pose the model with: its own, or a VRMA, FBX, BVH or glTF file's.
        time: Seconds into that animation.
    """
    from wgtoon.viewer.launch import launch
    from wgtoon.viewer.state import Model, ViewerState

    look, scene = look or LookOptions(), scene or SceneOptions()
    choice = look.choose()
    arguments = ([str(model.absolute())] if model else []) + scene.arguments()
    name = model.name if model else "Demo scene"
    built = scene.build(model)
    given, own_clips = clip, built.clips
    clip = None if given is None else scene.clip_in(built, given)
    state = ViewerState(Model(built, name, arguments), look.look, scene.root)
    state.acting.pose = (scene.pose or state.acting.pose).strip().lower()
    if given and clip and clip not in own_clips:
        state.acting.note_clip(clip, given)
    state.look = choice.for_scene(state.scene) or state.look
    state.other_inputs = choice.inputs
    state.model_files = [each.absolute() for each in look.models]
    if scene.sun or scene.light or scene.ambient:
        state.loaded_lights = None
    launch(
        state,
        size=parse_size(size) if size else None,
        clip=clip,
        time=time,
        **(camera or CameraOptions()).build(),
        **(acting or ActingOptions()).build(),
        **(framing or FrameOptions()).build(),
        **(image or ImageOptions()).build(),
    )
