// Borders that are no edge of any mesh: where shells cut each other, and where a cut-out ends.
// They are found in the image, as neighbouring texels of different shells.

struct Borders {
    count: atomic<u32>,
    /// The first texel's x and y, then the axis along which the second follows it.
    items: array<u32>,
}

@group(1) @binding(7) var<storage, read_write> borders: Borders;

fn mark_at(texel: vec2i) -> u32 {
    return textureLoad(marks, inside_view(texel), 0).x;
}

fn is_border(first: u32, second: u32) -> bool {
    let both = first | second;
    let is_this_layer = ((both & MARK_TRANSLUCENT) != 0u) == (ink_pass.is_translucent != 0u);
    let can_cross = min(first, second) != 0u || (both & MARK_CUT_OUT) != 0u;
    return !is_same_shell(first, second) && is_this_layer && can_cross;
}

/// Each invocation searches BLOCK_SIDE texels of one column.
@compute @workgroup_size(64)
fn find_borders(@builtin(global_invocation_id) id: vec3u) {
    let top = vec2i(ink_pass.corner + id.xy * vec2u(1u, BLOCK_SIDE));
    var mark = mark_at(top);
    // Two bits for each row. They are listed afterwards, since a software driver pays for an
    // atomic even in a branch that is not taken.
    var found = 0u;
    for (var row = 0u; row < BLOCK_SIDE; row++) {
        let texel = top + vec2i(0, i32(row));
        let below = mark_at(texel + vec2i(0, 1));
        let bits = u32(is_border(mark, mark_at(texel + vec2i(1, 0)))) + 2u * u32(is_border(mark, below));
        found |= (bits * u32(all(texel == inside_view(texel)))) << (2u * row);
        mark = below;
    }
    if found == 0u {
        return;
    }
    for (var slot = atomicAdd(&borders.count, countOneBits(found)); found != 0u; slot++) {
        let bit = firstTrailingBit(found);
        found &= found - 1u;
        if slot < arrayLength(&borders.items) {
            borders.items[slot] = u32(top.x) | ((u32(top.y) + bit / 2u) << 15u) | ((bit & 1u) << 30u);
        }
    }
}

/// How a surface's depth changes over one step, measured on a side where it carries on.
fn slope_at(texel: vec2i, seen: Seen, step: vec2i) -> vec2f {
    let ahead = seen_at(texel + step);
    let behind = seen_at(texel - step);
    let slopes = vec2f(ahead.depth - seen.depth, seen.depth - behind.depth);
    let usable = vec2(is_same_shell(ahead.mark, seen.mark), is_same_shell(behind.mark, seen.mark));
    let takes_first = usable.x && (!usable.y || abs(slopes.x) < abs(slopes.y));
    return vec2f(select(slopes.y * f32(usable.y), slopes.x, takes_first), f32(any(usable)));
}

/// Where a cut-out ends in one row, counted in steps from `inner`.
fn end_of_cut_out(inner: vec2i, step: vec2i, mark: u32) -> vec2f {
    var last = vec2f(-2.0, 2.0);
    var is_unbroken = true;
    for (var each = -1; each <= 2; each++) {
        let words = textureLoad(marks, inside_view(inner + step * each), 0);
        let is_own = is_same_shell(words.x, mark);
        last = select(last, vec2f(f32(each), marked_edge_distance(words.y)), is_own && is_unbroken);
        is_unbroken = is_unbroken && (is_own || last.x < -1.0);
    }
    // Where the alpha jumps within one texel, the shader that drew it saw no slope to go by.
    return vec2f(last.x, select(last.y, 0.7, last.y > 1.9));
}

/// How far along `step` a cut-out's edge lies, and the way out of it, from three rows.
fn cut_out_edge(inner: vec2i, step: vec2i, mark: u32) -> vec3f {
    let rows = mat3x2f(
        end_of_cut_out(inner - step.yx, step, mark),
        vec2f(0.0, end_of_cut_out(inner, step, mark).y),
        end_of_cut_out(inner + step.yx, step, mark),
    );
    let places = vec2f(1.0, 1.0) * rows;
    let slope = 0.5 * (places.z - places.x);
    let stretched = vec2f(1.0, min(sqrt(1.0 + slope * slope), 1.4)) * rows;
    let offset = clamp(dot(stretched, vec3f(0.3, 0.4, 0.3)), 0.0, 1.4);
    return vec3f(normalize(vec2f(step) - slope * vec2f(step.yx)), offset);
}

struct Border {
    texel: vec2i,
    /// To the texel on its other side.
    step: vec2i,
    axis: u32,
}

fn border_at(index: u32) -> Border {
    let bits = borders.items[index];
    let axis = bits >> 30u;
    return Border(vec2i(vec2u(bits, bits >> 15u) & vec2u(0x7fffu)), vec2i(i32(1u - axis), i32(axis)), axis);
}

/// Whether an edge of a mesh was found there, as it is on most borders.
fn is_traced(border: Border) -> bool {
    let known = atomicLoad(&crossings[index_of(border.texel)]) | (atomicLoad(&crossings[index_of(border.texel + border.step)]) >> 8u);
    return ((known >> (16u * border.axis)) & 1u) != 0u;
}

fn trace_border(texel: vec2i, step: vec2i, axis: u32) {
    let first = seen_at(texel);
    let second = seen_at(texel + step);
    let first_is_near = first.depth >= second.depth;
    var near = second;
    var far = first;
    if first_is_near {
        near = first;
        far = second;
    }

    // Depth is linear on the screen, so each side's plane can be carried on to where they meet.
    let along = mat2x2f(slope_at(texel, first, step), slope_at(texel + step, second, step));
    let across = mat2x2f(slope_at(texel, first, step.yx), slope_at(texel + step, second, step.yx));
    let is_measured = along[0].y * along[1].y * across[0].y * across[1].y != 0.0;
    let closing = vec2f(along[0].x - along[1].x, across[0].x - across[1].x);
    let meeting = (second.depth - along[1].x - first.depth) / min(closing.x, -1e-20);
    let planes_meet = far.mark != 0u && meeting > -0.5 && meeting < 1.5;
    let intersects = planes_meet || (near.mark & MARK_CUT_OUT) == 0u;
    let cut = cut_out_edge(select(texel + step, texel, first_is_near), select(-step, step, first_is_near), near.mark);
    let to_texels = view.depth_scale / select(1.0, near.depth, view.eye.w != 0.0);
    let meeting_outwards = direction_of(vec3f(mat2x2f(vec2f(step), vec2f(step.yx)) * -closing * to_texels, 0.0)).xy;
    // On a part only a texel or two wide the planes are guesses, and the shape of the border is not.
    let is_exact = planes_meet && is_measured && abs(dot(meeting_outwards, cut.xy)) > 0.85;
    let outwards = select(cut.xy, meeting_outwards, is_exact);
    let cosine = abs(dot(outwards, vec2f(step)));
    let from_shape = select(cut.z - 0.2, cut.z, !intersects);
    let offset = select(select(1.0 - from_shape, from_shape, first_is_near), saturate(meeting), is_exact);
    if intersects && cosine > 0.45 {
        add_crossing(texel, axis, vec2(true, false), saturate(offset) * cosine);
        add_crossing(texel + step, axis, vec2(false, true), saturate(1.0 - offset) * cosine);
    }

    // The smaller of two shells owns their intersection, so that its line has one colour.
    var owner = near;
    if intersects && (far.mark << 8u) < (near.mark << 8u) {
        owner = far;
    }
    let style = styles[marked_style(owner.mark)];
    let pen = pen_of(style.outline);
    let full = full_width(style.outline, near.depth, outwards * f32(!intersects));
    let girth = marked_girth(owner.mark) / texel_size(near.depth);
    // Depths are compared whatever shell they are of, so surfaces that lie in one plane get no line.
    let depths = vec4f(depth_at(texel - step), first.depth, second.depth, depth_at(texel + 2 * step));
    let angles = atan((depths.yzw - depths.xyz) * to_texels / max(cosine, 0.65));
    let agreement = cos(max(angles.x, max(angles.y, angles.z)) - min(angles.x, min(angles.y, angles.z)));
    let outside = Beyond(gap_between(near.depth, far.depth), far.mark == 0u, true, 0.0);
    let width = select(
        contour_width(pen, full * pen.cut_out, outside, girth, true),
        // A sliver that barely breaks through a surface would get a row of dots.
        intersection_width(pen, full, agreement, girth) * along[0].y * along[1].y,
        intersects,
    );
    // A border is stroked from the rows or from the columns, whichever cross it more squarely.
    if width <= THINNEST_STROKE || cosine < 0.65 {
        return;
    }

    let middle = vec2f(texel) + 0.5 + vec2f(step) * offset;
    let half = vec2f(outwards.y, -outwards.x) * 0.5 / cosine;
    var stroke: Stroke;
    stroke.start = middle - half;
    stroke.end = middle + half;
    stroke.depths = vec2f(near.depth);
    stroke.widths = vec2f(width);
    stroke.mark = owner.mark;
    stroke.inset = select(min(0.5 / width, 0.5), 0.5, intersects);
    stroke.silhouette = f32(outside.is_empty);
    stroke.kind = select(STROKE_CUT_OUT, STROKE_INTERSECTION, intersects);
    add_stroke(stroke, style, owner.albedo);
}

@compute @workgroup_size(64)
fn trace_borders(@builtin(global_invocation_id) id: vec3u) {
    let count = min(atomicLoad(&borders.count), arrayLength(&borders.items));
    for (var index = id.x; index < count; index += ink_pass.thread_count) {
        // Threads run in step, so each first skips to a border that is worth the wait.
        while index < count && is_traced(border_at(index)) {
            index += ink_pass.thread_count;
        }
        if index < count {
            let border = border_at(index);
            trace_border(border.texel, border.step, border.axis);
        }
    }
}
