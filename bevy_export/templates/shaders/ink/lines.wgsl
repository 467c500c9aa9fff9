// Hands the steps that find and ink lines their inputs.

@group(1) @binding(0) var<uniform> effect: EffectParameters;
@group(1) @binding(1) var source: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
}

@fragment
fn ink_lines(in: Varyings) -> @location(0) vec4f {
    return ink(Varyings(in.clip - vec4f(view.target_corner, 0.0, 0.0)));
}
