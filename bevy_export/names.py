"""The Rust names of a crate's structs and enums."""

from collections.abc import Iterable

from bevy_export.rust import material_name, type_name, unused
from wgsl.params.effects import Ground, Lines
from wgsl.params.kinds import Parameter
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters

SECTIONS = (Outline, Lines, Ground)
"""Each becomes a component of its own name."""

# What the crate and Bevy's prelude call their own, where a user's model could.
_TAKEN = """
    AnyMaterial LookMaterial OwnMaterials SourceMaterial StandardMaterial MeshMaterial ColorMaterial
    LookAsset LookHandle LookPlugin LookSystems LinearRgba AlphaMode PipelineKey PaintUniform
"""


class Names:
    def __init__(self, models: Iterable[type[Material]]) -> None:
        taken = set(_TAKEN.split())
        self.models: dict[type[Material], str] = {}
        for model in models:
            taken.add(self.models.setdefault(model, material_name(model.__name__, taken)))
        self.structs: dict[type[Parameters], str] = {each: each.__name__ for each in SECTIONS}
        self.structs.update(self.models.items())
        taken.update(
            f"{name}{end}" for name in self.structs.values() for end in ("Uniform", "Data")
        )
        self._enums: dict[tuple[type[Parameters], str], str] = {}
        for owner, struct in self.structs.items():
            for parameter in (each for each in owner.parameters.values() if each.choices):
                name = unused(struct.removesuffix("Material") + type_name(parameter.name), taken)
                taken.add(self._enums.setdefault((owner, parameter.name), name))

    def enum(self, owner: type[Parameters], parameter: Parameter) -> str:
        return self._enums[owner, parameter.name]

    def variant(self, model: type[Material]) -> str:
        """In `AnyMaterial`."""
        return self.models[model].removesuffix("Material").replace("Self", "Own")


def variants(parameter: Parameter) -> dict[str, str]:
    """By choice. One that starts with a digit follows the parameter's name."""
    names: dict[str, str] = {}
    for choice in parameter.choices:
        name = type_name(parameter.constant_for(choice)[len(parameter.name) :])
        if not name.isidentifier() or name == "Self":
            name = type_name(parameter.name) + name
        names[choice] = unused(name, names.values())
    return names
