vec3 decode_srgb(vec3 srgb) {
	vec3 curve = pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4));
	return mix(curve, srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer hands over colours in sRGB, and converts ours with two approximate curves.

vec4 from_picker(vec4 srgb) {
	return vec4(decode_srgb(srgb.rgb), srgb.a);
}

vec3 encode_srgb(vec3 rgb) {
	vec3 curve = 1.055 * pow(max(rgb, 1e-6), vec3(1.0 / 2.4)) - 0.055;
	return mix(curve, 12.92 * rgb, lessThan(rgb, vec3(0.0031308)));
}

// The light that the renderer shows as this colour. Its curve lacks the straight part near black.
vec3 light_shown_as(vec3 srgb) {
	return pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4));
}

// ALBEDO and EMISSION go through a cubic, which Newton's method inverts.
vec3 for_output(vec3 rgb) {
	vec3 wanted = light_shown_as(encode_srgb(rgb));
	vec3 srgb = pow(wanted, vec3(1.0 / 2.2));
	for (int newton = 0; newton < 3; newton++) {
		srgb -= (srgb * (srgb * (srgb * 0.305306011 + 0.682171111) + 0.012522878) - wanted)
				/ (srgb * (srgb * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return srgb;
}
#else
vec4 from_picker(vec4 rgb) {
	return rgb;
}

vec3 for_output(vec3 rgb) {
	return rgb;
}
#endif
