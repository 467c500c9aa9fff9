// The one step of an effect that defines `fn apply`.

@fragment
fn applied(in: Varyings) -> @location(0) vec4f {
    let color = saturate(apply(in.clip.xy + view.tile_corner));
    return vec4f(color.rgb * color.a, color.a);
}
