"""The controls for a character: its pose, clips, props, gaze and expressions."""

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.support.errors import printable
from wgtoon.scene.humanoid.bones import REQUIRED
from wgtoon.scene.humanoid.poses import POSES
from wgtoon.scene.humanoid.recognition import recognise
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.panel.dialogs import Dialogs
from wgtoon.viewer.state import ViewerState

_GAZES: dict[str, GazeLike] = {
    "as animated": None,
    "at the camera": "camera",
    "by angles": (0.0, 0.0),
}
_MOST_NODES_LISTED = 1000


def acting_tab(state: ViewerState, dialogs: Dialogs) -> None:
    with widgets.row("Motion", "Adds a clip from a VRMA, FBX, BVH or glTF file."):
        if imgui.button("Add a clip", ImVec2(imgui.calc_item_width(), 0)):
            dialogs.add_clip()
    if bones := state.scene.bones:
        _body_rows(state, dialogs, list(bones))
        _gaze_rows(state)
    elif state.scene.layout().models:
        _bone_rows(state)
    _expression_rows(state)


def _body_rows(state: ViewerState, dialogs: Dialogs, bones: list[str]) -> None:
    acting = state.acting
    with widgets.row("Pose", "It holds for the bones that no clip moves."):
        if pose := widgets.choice(acting.pose, POSES):
            with state.reporting():
                acting.set_pose(pose)
    with widgets.row("Prop", "Puts another model on a bone."):
        if bone := widgets.choice("Choose a bone", bones, titled=False):
            dialogs.add_prop(bone)
    for at, prop in enumerate(list(acting.props)):
        with imgui_ctx.push_id(str(at)):
            with widgets.row(prop.bone):
                imgui.text_disabled(printable(prop.file.name))
            imgui.same_line(imgui.get_content_region_avail().x - widgets.ICON_WIDTH)
            if widgets.icon(theme.REMOVE, "Remove this prop"):
                acting.remove_prop(prop)


def _gaze_rows(state: ViewerState) -> None:
    acting = state.acting
    angles = [] if acting.gaze is None or isinstance(acting.gaze, str) else list(acting.gaze)
    shown = next((name for name, gaze in _GAZES.items() if gaze == acting.gaze), "by angles")
    with widgets.row("Gaze"):
        if picked := widgets.choice("at a point" if len(angles) == 3 else shown, _GAZES):
            acting.gaze = _GAZES[picked]
    for at, label in enumerate(("Left", "Up") if len(angles) == 2 else ()):
        with widgets.row(label):
            if (angle := widgets.number(angles[at], (-90, 90), unit="°")) is not None:
                acting.gaze = (*angles[:at], angle, *angles[at + 1 :])


def _bone_rows(state: ViewerState) -> None:
    """For a rig that is not recognised."""
    model = state.scene.layout().models[0]
    names, found = model.rig.skeleton.names, recognise(model).rows
    if not (choices := list(dict.fromkeys(filter(None, names)))[:_MOST_NODES_LISTED]):
        return
    widgets.note("This is not a humanoid that we recognise. If it is one, name its bones.")
    for bone in REQUIRED:
        with widgets.row(bone):
            shown = names[found[bone]] if bone in found else "Not found"
            if node := widgets.choice(shown, choices, titled=False):
                with state.reporting():
                    state.acting.name_bone(bone, node)


def _expression_rows(state: ViewerState) -> None:
    acting, models = state.acting, state.scene.layout().models
    defined = {name for model in models for name in model.rig.expressions.defined}
    # The command line may have spelled a name in another case.
    spellings = {name.casefold(): name for name in acting.expression}
    known, title = state.scene.expressions, ""
    for name in known:
        if title != (title := "Expressions" if name in defined else "Morph targets"):
            imgui.separator_text(title)
        key = spellings.get(name.casefold(), name)
        key = name if key in known else key
        with widgets.row(printable(name)):
            if (weight := widgets.number(acting.expression.get(key, 0), (0, 1))) is not None:
                acting.set_weight(key, weight)
        if key in acting.expression:
            imgui.same_line(0, 2)
            with imgui_ctx.push_id(printable(name)):
                if widgets.icon(theme.RESET, "Leave it to the file and the clip"):
                    acting.set_weight(key, None)
