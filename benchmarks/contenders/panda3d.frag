uniform vec4 color;
out vec4 pixel;
#ifdef TEXTURED
uniform sampler2D p3d_Texture0;
in vec2 uv;
#endif
#ifdef SURFACE
in vec3 world_normal;
#ifdef SHADOWED
uniform sampler2DShadow shadow_map;
in vec3 in_shadow_map;
#endif
#ifdef INSTANCED
flat in vec3 instance_color;
#endif
#endif

void main() {
    vec4 albedo = color;
#ifdef TEXTURED
    albedo *= texture(p3d_Texture0, uv);
#endif
#ifdef CUTOFF
    if (albedo.a < CUTOFF) discard;
#endif
    pixel = vec4(0.0, 0.0, 0.0, 1.0);
#ifdef SURFACE
#ifdef INSTANCED
    albedo.rgb *= instance_color;
#endif
    float facing = dot(normalize(world_normal), normalize(SUN));
#ifdef DOUBLE_SIDED
    if (gl_FrontFacing) facing = -facing;  // The picture is upside down.
#endif
#ifdef SHADOWED
    float lit = clamp((facing - THRESHOLD) / max(fwidth(facing), 1e-6) + 0.5, 0.0, 1.0);
    lit *= texture(shadow_map, in_shadow_map);
#else
    float lit = step(THRESHOLD, facing);
#endif
    pixel.rgb = albedo.rgb * mix(SHADE, 1.0, lit);
#ifdef BLENDS
    pixel.a = albedo.a;
#endif
#endif
}
