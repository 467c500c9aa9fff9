"""Writes a copy of a glTF model with a look's `flatten` baked in, for engines to load."""

from wgsl.params.repainting import Flatten
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path, write_together
from wgsl.support.notices import notify
from wgsl.support.outputs import check_output_paths
from wgtoon.core.glb import Glb
from wgtoon.core.images import encode_image
from wgtoon.core.references import as_root
from wgtoon.loaders import load
from wgtoon.loaders.gltf.document import MESHOPT, Document, Json, extension
from wgtoon.loaders.gltf.textures import TextureReader
from wgtoon.loaders.source import Source, reporting_damage
from wgtoon.looks.look import LookLike, as_look
from wgtoon.output.inputs import inputs_of
from wgtoon.scene.flattening import flattened_picture, relief_left


def flatten_model(
    model: PathLike, output: PathLike, look: LookLike = None, *, root: PathLike | None = None
) -> None:
    """Writes a GLB whose textures are those that wgtoon draws. All else stays as it is."""
    path, written, chosen = as_path(model), as_path(output), as_look(look)
    if path.suffix.lower() not in (".gltf", ".glb") or written.suffix.lower() != ".glb":
        raise InvalidValueError("Flattening reads a .gltf or .glb file, and writes a .glb file.")
    if chosen.flatten is None:
        raise InvalidValueError("The look has no flatten section. Add --set flatten=true.")
    check_output_paths([written], inputs_of(load(path, root), chosen))
    source = Source(path, as_root(root))
    with reporting_damage("glTF"):
        document = Document(source, source.take())
        if not (images := _flatten_materials(document, chosen.flatten)):
            notify(f"{path} has no photographed texture, so the copy looks the same.")
        data = _repacked(document, images)
    write_together({written: data})


def _flatten_materials(document: Document, settings: Flatten) -> list[bytes]:
    """Points the materials at new images, which follow the file's own, and gives those."""
    textured = [
        (each, ref) for each in document.json.get("materials", ()) if (ref := _base_of(each))
    ]
    reader = TextureReader(document, [reference for _, reference in textured])
    numbers: dict[object, int] = {}
    images: list[bytes] = []
    for material, reference in textured:
        texture = reader.texture(reference)
        if not texture or (picture := flattened_picture(texture.picture, settings)) is None:
            continue
        if picture not in numbers:
            numbers[picture] = len(document.json["images"]) + len(images)
            images.append(encode_image(picture.pixels, ".png"))
        own = document.entry("textures", reference["index"])
        sampler = {"sampler": own["sampler"]} if "sampler" in own else {}
        reference["index"] = len(document.json["textures"])
        document.json["textures"].append({"source": numbers[picture], **sampler})
        if normals := material.get("normalTexture"):
            normals["scale"] = normals.get("scale", 1) * relief_left(settings)
    return images


def _base_of(material: Json) -> Json | None:
    glossy = extension(material, "KHR_materials_pbrSpecularGlossiness").get("diffuseTexture")
    found: Json | None = glossy or material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
    return found


def _repacked(document: Document, images: list[bytes]) -> bytes:
    """With every buffer and image inside it. The buffer views keep their numbers."""
    glb, views = Glb(), document.json.get("bufferViews", ())
    glb.json = {key: each for key, each in document.json.items() if key != "bufferViews"}
    for index, view in enumerate(views):
        layout = {key: view[key] for key in ("byteStride", "target") if key in view}
        glb.view(document.view(index).tobytes())
        glb.json["bufferViews"][index] |= layout
    for image in glb.json.get("images", ()):
        if uri := image.pop("uri", None):
            data = document.read_uri(uri)
            image |= {"bufferView": glb.view(data), "mimeType": _media_type(data)}
    for data in images:
        glb.add("images", {"bufferView": glb.view(data), "mimeType": "image/png"})
    for key in ("extensionsUsed", "extensionsRequired"):
        if names := [each for each in glb.json.pop(key, ()) if each not in MESHOPT]:
            glb.json[key] = names
    return glb.to_bytes()


def _media_type(data: bytes) -> str:
    kinds = {b"\xff": "jpeg", b"R": "webp", b"\xab": "ktx2"}
    return f"image/{kinds.get(data[:1], 'png')}"
