// Blends each texel's list of fragments: the nearest in their exact order, and the rest as one.

/// The band's first row, and then a flag for each of its blocks.
@group(1) @binding(0) var<storage> blocks: array<u32>;

const EXACT_LAYERS = 16u;

/// Two triangles for each block, which have no area unless it is flagged.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let block = index / 6u;
    let side = ((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) * blocks[1u + block];
    let corner = (vec2u(block % block_columns(), block / block_columns()) + side) * BLOCK_SIDE + vec2u(0u, blocks[0]);
    return vec4f(vec2f(corner) / view.viewport * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn color_in(fragment: vec4u) -> vec3f {
    return vec3f(unpack2x16unorm(fragment.z), unpack2x16unorm(fragment.w).x);
}

fn next_of(fragment: vec4u) -> u32 {
    return fragment.x & ((1u << GROUP_SHIFT) - 1u);
}

/// Depth decides, and colour breaks a tie, so that the order of the list never does.
fn is_before(first: vec4u, second: vec4u) -> bool {
    return first.y > second.y || (first.y == second.y && (first.z > second.z || (first.z == second.z && first.w > second.w)));
}

@fragment
fn blend_fragments(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let head = atomicExchange(&heads[head_index(place.xy)], 0u);
    var sum = vec4f(0.0);
    var last = vec4u(0u, 0xffffffffu, 0u, 0u);
    // A fading object is first blended with itself. This is the one in hand, and what it lets by.
    var group = 0u;
    var group_clear = 1.0;
    var finished_groups = vec4u(0xffffffffu);

    for (var layer = 0u; layer <= EXACT_LAYERS; layer++) {
        var nearest = vec4u(0u);
        var rest = vec4f(0.0);
        var rest_clear = 1.0;
        var rest_count = 0u;
        for (var number = head; number != 0u;) {
            let fragment = fragments.items[number - 1u];
            number = next_of(fragment);
            let is_finished = any(finished_groups == vec4u(fragment.x >> GROUP_SHIFT));
            if is_before(last, fragment) && !is_finished {
                nearest = select(nearest, fragment, rest_count == 0u || is_before(fragment, nearest));
                let alphas = unpack4x8unorm(fragment.w).zw;
                rest += vec4f(color_in(fragment), 1.0) * alphas.x * alphas.y;
                rest_clear *= 1.0 - alphas.x * alphas.y;
                rest_count++;
            }
        }
        if layer == EXACT_LAYERS {
            sum += (1.0 - sum.a) * (1.0 - rest_clear) * rest / max(rest.a, 1e-6);
            break;
        }

        let alphas = unpack4x8unorm(nearest.w).zw;
        let own_group = nearest.x >> GROUP_SHIFT;
        let clear = select(1.0, group_clear, own_group != 0u && own_group == group);
        let alpha = alphas.y * alphas.x * clear / max(1.0 - alphas.y * (1.0 - clear), 1e-6);
        sum += (1.0 - sum.a) * alpha * vec4f(color_in(nearest), 1.0);
        if own_group != 0u {
            group = own_group;
            group_clear = clear * (1.0 - alphas.x);
            finished_groups = select(finished_groups, vec4u(group, finished_groups.xyz), group_clear == 0.0);
        }
        last = nearest;
        if rest_count <= 1u {
            break;
        }
    }
    if sum.a == 0.0 {
        discard;
    }
    return sum;
}
