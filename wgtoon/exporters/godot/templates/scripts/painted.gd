@tool
extends ShaderMaterial
## A copy of one of the look's materials, with the colours of the material that it replaces.

## Glass is outlined, but the clear margin of a decal is not.
const FAINTEST_INKED_ALPHA = 0.1
const FILTERS = [
	"filter_nearest", "filter_linear", "filter_nearest_mipmap", "filter_linear_mipmap",
	"filter_nearest_mipmap_anisotropic", "filter_linear_mipmap_anisotropic",
]

static var _variants: Dictionary[String, Shader] = {}
static var _parameters: Dictionary[Shader, Array] = {}
static var _plain := StandardMaterial3D.new()

var _style: ShaderMaterial
var _source: BaseMaterial3D
var _skinned: bool
var _smooth_edges: bool
var _shade_unlit: bool
var _defines := ""


func _init(style: ShaderMaterial = null, source: BaseMaterial3D = null, bones: Texture2D = null, smooth_edges := true, shade_unlit := false) -> void:
	_style = style
	_source = source if source else _plain
	_skinned = bones != null
	_smooth_edges = smooth_edges
	_shade_unlit = shade_unlit
	if style:
		follow(style)
		_copy_paint(source == null)
		set_shader_parameter(&"mesh_bones", bones)


## A material that is not a plain surface, such as a shader or a billboard, is left as it is.
static func can_replace(source: Material) -> bool:
	if source is BaseMaterial3D:
		return source.blend_mode == BaseMaterial3D.BLEND_MODE_MIX and not (source.billboard_mode or source.uv1_triplanar)
	return source == null


static func values_of(style: ShaderMaterial) -> Array:
	return _parameters_of(style.shader).map(style.get_shader_parameter)


## Takes the parameters again, if [param style] is the one that this is a copy of.
func follow(style: ShaderMaterial) -> void:
	if style != _style:
		return
	var defines := _needed_defines()
	if defines != _defines:
		_defines = defines
		var code := defines + style.shader.code
		if code not in _variants:
			_variants[code] = Shader.new()
			_variants[code].code = code
		shader = _variants[code]
	for name: StringName in _parameters_of(style.shader):
		set_shader_parameter(name, style.get_shader_parameter(name))
	set_shader_parameter(&"smooth_edges", _smooth_edges)


func expect_sun(direction: Vector3, color: Vector3) -> void:
	set_shader_parameter(&"key_sun_direction", direction)
	set_shader_parameter(&"key_sun_color", color)


## The model's parameters are the uniforms before the first group.
static func _parameters_of(of: Shader) -> Array:
	if of not in _parameters:
		_parameters[of] = []
		for uniform: Dictionary in of.get_shader_uniform_list(true):
			if uniform.usage & PROPERTY_USAGE_GROUP and uniform.name in ["paint", "mesh", "key_sun"]:
				break
			if not uniform.usage & PROPERTY_USAGE_GROUP:
				_parameters[of].append(StringName(uniform.name))
	return _parameters[of]


func _is_blended() -> bool:
	return _source.transparency in [BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS]


func _needed_defines() -> String:
	var base_color: Variant = _style.get_shader_parameter(&"base_color")
	var switches := {
		"BLENDED": _is_blended() or (base_color is Color and base_color.a < 1.0),
		"CUT_OUT": _source.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED,
		"DOUBLE_SIDED": _source.cull_mode == BaseMaterial3D.CULL_DISABLED,
		"INSIDE_OUT": _source.cull_mode == BaseMaterial3D.CULL_FRONT,
		"EMISSIVE": _source.emission_enabled,
		"NORMAL_MAPPED": _source.normal_enabled and _source.normal_texture,
		"SKINNED": _skinned,
		"UNLIT": _source.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED and not _shade_unlit,
	}
	var wrap := "repeat_enable" if _source.texture_repeat else "repeat_disable"
	var defines := "#define PAINT_SAMPLING %s, %s\n" % [FILTERS[_source.texture_filter], wrap]
	defines += "#define PAINT_FILTER %d\n" % _source.texture_filter
	defines += "#define PAINT_HOLES %d\n" % int(switches.CUT_OUT and _source.albedo_texture)
	for name: String in switches:
		if switches[name]:
			defines += "#define %s\n" % name
	return defines


func _copy_paint(bare: bool) -> void:
	var from := _source
	var cutoff := 0.0
	if from.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		cutoff = FAINTEST_INKED_ALPHA if _is_blended() else from.alpha_scissor_threshold
	var glow := from.emission.srgb_to_linear() * from.emission_energy_multiplier
	var emission := Vector3(glow.r, glow.g, glow.b)
	var multiplies := from.emission_operator == BaseMaterial3D.EMISSION_OP_MULTIPLY
	var paint := {
		"color": from.albedo_color,
		"texture": from.albedo_texture,
		"uv_transform": Vector4(from.uv1_scale.x, from.uv1_scale.y, from.uv1_offset.x, from.uv1_offset.y),
		"uses_vertex_color": bare or from.vertex_color_use_as_albedo,
		"vertex_color_is_srgb": from.vertex_color_is_srgb,
		"is_blended": _is_blended(),
		"is_double_sided": from.cull_mode != BaseMaterial3D.CULL_BACK,
		"cutoff": cutoff,
		"normal_texture": from.normal_texture,
		"normal_scale": from.normal_scale,
		"emission": Vector3.ZERO if multiplies else emission,
		"emission_factor": emission if multiplies else Vector3.ONE * from.emission_energy_multiplier,
		"emission_texture": from.emission_texture,
		"emission_on_uv2": from.emission_on_uv2,
	}
	for name: String in paint:
		set_shader_parameter("paint_" + name, paint[name])
	render_priority = from.render_priority
