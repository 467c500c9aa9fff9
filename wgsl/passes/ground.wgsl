// A square under the scene that shows nothing but the key light's shadow.

@group(1) @binding(0) var<uniform> stored: GroundParameters;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec3f(f32(index >> 1u), 0.5, f32(index & 1u)) * 2.0 - 1.0;
    let position = view.ground.xyz + corner * view.ground.w;
    // Just behind its true depth, so that it never fights a floor or a sole that rests on it.
    let clip = clip_position(position);
    return Varyings(vec4f(clip.xy, clip.z * (1.0 - 2e-4), clip.w), position);
}

@fragment
fn ground_shadow(in: Varyings) -> @location(0) vec4f {
    let visibility = visibility_of(0u, Receiver(in.position, mat2x3f(), vec2f(0.0), false, vec4f(0.0)));
    let fade = 1.0 - smoothstep(0.6, 1.0, distance(in.position, view.ground.xyz) / view.ground.w);
    let alpha = stored.color.a * (1.0 - visibility) * in_cone(0u, towards_lamp(0u, in.position)) * fade;
    if alpha == 0.0 {
        discard;
    }
    return vec4f(stored.color.rgb, 1.0) * alpha;
}
