"""The look that a model brings with it, as one that can be edited and saved."""

import hashlib
from pathlib import Path
from typing import TypeVar

from wgsl.params.parameters import Parameters
from wgsl.params.textures import Texture
from wgtoon.core.images import save
from wgtoon.looks.look import Look, as_look
from wgtoon.scene.scene import Scene

_Values = TypeVar("_Values", bound=Parameters)


def own_look(scene: Scene) -> Look:
    """What no look means: the default preset, or an override for each of a VRM's materials."""
    default = as_look(None)
    paints = [part.paint for each in scene.layout().placed for part in each.mesh.parts]
    looks = {paint.name: paint.look or default for paint in paints}
    base = looks.get("") or next(iter(looks.values()), default)
    if all(look == base for look in looks.values()):
        return base
    return base.replace(overrides={name: look for name, look in looks.items() if name})


def with_textures_saved(look: Look, folder: Path) -> Look:
    """A look file can only name a texture, so those that came from no file are given one."""

    def stored(values: _Values) -> _Values:
        paths = {}
        for name in values.parameters:
            texture = getattr(values, name)
            if isinstance(texture, Texture) and not texture.picture.path:
                pixels = texture.picture.pixels
                digest = hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()
                paths[name] = path = folder / f"{digest[:12]}.png"
                if not path.is_file():
                    save(pixels, path)
        return values.replace(**paths)

    def each_stored(one: Look) -> Look:
        return one.replace(
            material=stored(one.material), outline=one.outline and stored(one.outline)
        )

    overrides = {glob: each_stored(each) for glob, each in look.overrides.items()}
    return each_stored(look).replace(overrides=overrides)
