// Adds see-through fragments to their texels' lists.

@group(2) @binding(2) var depth_table: texture_2d<f32>;
@group(2) @binding(3) var<storage, read_write> blocks: array<atomic<u32>>;

@fragment
fn listed(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = see_through(in, front);
    let opacity = stored.style.opacity;
    // A depth test would come after this shader's writes, so it is done here.
    let in_front = in.clip.z >= textureLoad(depth_table, vec2u(in.clip.xy), 0).x;
    var overflow = vec4f(0.0);
    let was_solid = CUT_OUT && !MASKED && color.a >= paint.cutoff;
    if in_front && !was_solid && color.a * opacity > 1.0 / 512.0 {
        let slot = atomicAdd(&fragments.count, 1u);
        if slot < arrayLength(&fragments.items) {
            let next = atomicExchange(&heads[head_index(in.clip.xy)], slot + 1u);
            let block = (vec2u(in.clip.xy) - vec2u(0u, fragments.first_row)) / BLOCK_SIDE;
            atomicStore(&blocks[1u + block.y * block_columns() + block.x], 1u);
            let alphas = pack4x8unorm(vec4f(0.0, 0.0, color.a, opacity));
            let packed = vec2u(pack2x16unorm(color.rg), pack2x16unorm(vec2f(color.b, 0.0)) | alphas);
            fragments.items[slot] = vec4u(next | (interpolated(in).shell << GROUP_SHIFT), bitcast<u32>(in.clip.z), packed);
        } else {
            // With the list full, it is blended as it comes, beneath all that were listed.
            overflow = vec4f(color.rgb, 1.0) * color.a * opacity;
        }
    }
    if overflow.a == 0.0 {
        discard;
    }
    return overflow;
}
