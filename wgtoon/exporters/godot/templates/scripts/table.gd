@tool
extends RefCounted
## Lists of numbers as textures, which is how a shader can read them.

## As in the shaders.
const WIDTH = 2048


## [param cells] is a [PackedVector3Array] or a [PackedVector4Array].
static func store(cells: Variant, texture := ImageTexture.new()) -> ImageTexture:
	var size := Vector2i(clampi(cells.size(), 1, WIDTH), maxi(ceili(cells.size() / float(WIDTH)), 1))
	var wide := cells is PackedVector4Array
	var bytes: PackedByteArray = cells.to_byte_array()
	bytes.resize(size.x * size.y * (16 if wide else 12))
	var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBAF if wide else Image.FORMAT_RGBF, bytes)
	image.convert(Image.FORMAT_RGBAF)
	if Vector2i(texture.get_size()) == size:
		texture.update(image)
	else:
		texture.set_image(image)
	return texture
