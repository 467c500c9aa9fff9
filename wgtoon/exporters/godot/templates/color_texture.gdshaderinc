vec4 __READER__(vec2 texel_at, vec2 texel_dx, vec2 texel_dy) {
	vec4 texel_color = from_picker(textureGrad(__TEXTURE__, texel_at, texel_dx, texel_dy));
#if (CURRENT_RENDERER == RENDERER_COMPATIBILITY || __HOLES__) && __FILTER__ >= 1 && __FILTER__ <= 3
	// Godot lets the colour of clear texels bleed, and the Compatibility renderer filters in sRGB.
	// The filters are numbered as in BaseMaterial3D: 1 is linear, 2 nearest with mipmaps, and 3 trilinear.
	vec2 texel_count = vec2(textureSize(__TEXTURE__, 0));
	float texel_area = max(max(dot(texel_dx * texel_count, texel_dx * texel_count), dot(texel_dy * texel_count, texel_dy * texel_count)), 1.0);
	// Half of log2, estimated from the bits of the number as Mesa does. It is within 0.05 of a level.
	float mip_level = __FILTER__ == 1 ? 0.0 : float(floatBitsToInt(texel_area) - floatBitsToInt(1.0)) / 16777216.0;
	vec4 texel_sum = vec4(0.0);
	for (int texel_tap = 0; texel_tap < (mip_level > 0.0 ? 8 : 4); texel_tap++) {
		vec3 texel_side = vec3(ivec3(texel_tap & 1, (texel_tap >> 1) & 1, texel_tap >> 2));
		float mip_index = floor(mip_level) + texel_side.z;
		vec2 mip_size = max(floor(texel_count / exp2(mip_index)), 1.0);
		vec3 texel_place = vec3(texel_at * mip_size - 0.5, mip_level);
		texel_place.xy = __FILTER__ == 2 ? round(texel_place.xy) : texel_place.xy;
		vec3 texel_shares = abs(1.0 - texel_side - fract(texel_place));
		vec4 texel_tapped = from_picker(textureLod(__TEXTURE__, (floor(texel_place.xy) + texel_side.xy + 0.5) / mip_size, mip_index));
		float texel_weight = texel_shares.x * texel_shares.y * texel_shares.z * (__HOLES__ == 1 ? texel_tapped.a + 0.00001 : 1.0);
		texel_sum += texel_weight * vec4(texel_tapped.rgb, 1.0);
	}
	texel_color.rgb = texel_sum.rgb / texel_sum.a;
#endif
	return texel_color;
}
