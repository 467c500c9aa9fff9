out vec4 pixel;
#ifdef HULL
void main() {
    pixel = vec4(0.0, 0.0, 0.0, 1.0);
}
#else
uniform vec3 color;
in vec3 world_normal;
#ifdef TEXTURED
uniform sampler2D p3d_Texture0;
in vec2 uv;
#endif

void main() {
    vec3 albedo = color;
#ifdef TEXTURED
    albedo *= texture(p3d_Texture0, uv).rgb;
#endif
    float facing = dot(normalize(world_normal), normalize(SUN));
#ifdef SMOOTH
    float lit = clamp((facing - THRESHOLD) / max(fwidth(facing), 1e-6) + 0.5, 0.0, 1.0);
#else
    float lit = step(THRESHOLD, facing);
#endif
    // Panda3D keeps images as BGRA; swapping here saves a conversion in memory.
    pixel = vec4(albedo.bgr * mix(SHADOW, 1.0, lit), 1.0);
}
#endif
