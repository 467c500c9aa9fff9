// Thins the strokes where they crowd, and draws them. Each texel keeps the stroke that covers the
// most of it, so joints do not darken, and the order of the list does not matter.

/// Two words for each texel. See `pack_ink`.
@group(1) @binding(5) var<storage, read_write> ink: array<atomic<u32>>;

/// This many invocations share a stroke's texels.
const LANES = 8u;

fn stroke_count() -> u32 {
    return min(atomicLoad(&strokes.count), arrayLength(&strokes.items));
}

fn thinned_at(stroke: Stroke, point: vec2f, width: f32) -> f32 {
    // A lone line must not thin itself, or it would ripple as it crosses the cells.
    let own = width / ink_pass.cell_sides;
    // In a sprite, the coarse grid would let a moving arm change the line on a still leg.
    let coarse = smoothstep(128.0, 256.0, view.image_size.y / view.scale);
    let crowding = max(vec2f(crowding_at(point, 0u), coarse * crowding_at(point, 1u)) - own, vec2f(0.0));
    let kept = mix(width, thinned(width, crowding, stroke.silhouette, view.scale), stroke.thinning);
    // With hard pixels, a line that is under one pixel wide would break into dots.
    return select(max(kept, 1.0) * f32(kept > 0.4), kept, ANTIALIAS);
}

@compute @workgroup_size(64)
fn thin_strokes(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < stroke_count(); index += ink_pass.thread_count) {
        let stroke = strokes.items[index];
        strokes.items[index].widths = vec2f(
            thinned_at(stroke, stroke.start, stroke.widths.x),
            thinned_at(stroke, stroke.end, stroke.widths.y),
        );
    }
}

/// Whether a stroke may lie over a surface that is `gap` behind it, `reach` out from its line.
fn lies_over(stroke: Stroke, mark: u32, gap: f32, reach: f32) -> bool {
    // A line that lies on a surface must clear the parts of it that slope towards the eye.
    let is_own_cut = HAS_CUT_OUTS && stroke.kind == STROKE_CUT_OUT && is_same_shell(mark, stroke.mark);
    let floats = (stroke.kind == STROKE_OUTLINE || stroke.kind == STROKE_CUT_OUT) && !is_own_cut;
    return gap > select(-6.0 * (1.0 + reach), 0.5 * reach, floats);
}

/// A host that keeps the ink's depth or motion replaces this. `inked` is a point on what it outlines.
fn note_ink(texel: vec2i, drawn: Ink, depth: f32, inked: vec2f) {}

/// With `is_redrawn`, it draws only where something see-through lies behind the stroke.
fn draw(stroke: Stroke, lane: u32, is_redrawn: bool) {
    let span = distance(stroke.start, stroke.end);
    let along = (stroke.end - stroke.start) / max(span, 1e-12);
    let outwards = vec2f(-along.y, along.x);
    let widest = max(stroke.widths.x, stroke.widths.y);
    let outside = widest * (1.0 - stroke.inset);
    // The box round the stroke, where its round ends do not reach further.
    let sideways = outwards * 0.5 * widest * (1.0 - 2.0 * stroke.inset);
    let extent = abs(along) * outside + abs(outwards) * 0.5 * widest;
    let first = max(sideways - extent, vec2f(-outside)) + min(stroke.start, stroke.end);
    let last = min(sideways + extent, vec2f(outside)) + max(stroke.start, stroke.end);
    let corner = max(floor(first - 0.2), vec2f(0.0));
    let size = max(min(ceil(last + 0.2), view.viewport) - corner, vec2f(0.0));
    let color = select(stroke.color, FLAT_NORMAL, DRAWS_NORMALS);
    let opacity = unpack4x8unorm(stroke.color).a;

    let first_block = floor(corner / f32(BLOCK_SIDE));
    let blocks = (ceil((corner + size) / f32(BLOCK_SIDE)) - first_block) * sign(size);
    for (var count = f32(lane); count < blocks.x * blocks.y; count += f32(LANES)) {
        let row = floor((count + 0.5) / blocks.x);
        let start = (first_block + vec2f(count - row * blocks.x, row)) * f32(BLOCK_SIDE);
        touch(vec2i(max(start, corner)), vec2i(min(start + f32(BLOCK_SIDE), corner + size)) - 1);
    }

    // It is tested at its end, since Mesa 22 runs a whole turn after a test at the top.
    for (var count = f32(lane);; count += f32(LANES)) {
        let row = floor((count + 0.5) / size.x);
        let texel = corner + vec2f(count - row * size.x, row);
        let offset = texel + 0.5 - stroke.start;
        let across = dot(offset, outwards);
        let on_line = clamp(dot(offset, along), 0.0, span);
        let past = abs(dot(offset, along) - on_line);
        let share = on_line / max(span, 1e-12);
        let width = mix(stroke.widths.x, stroke.widths.y, share);
        let coverage = stroke_coverage(across, past, width * (1.0 - stroke.inset), width * stroke.inset, ANTIALIAS);

        // A texel on a contour's inner side shows the contour's own face, so the one outside decides.
        let is_contour = stroke.kind == STROKE_OUTLINE || stroke.kind == STROKE_CONTACT;
        let is_inner = is_contour && across < 0.1 && (ANTIALIAS || stroke.inset > 0.0);
        let axis = select(vec2f(sign(outwards.x), 0.0), vec2f(0.0, sign(outwards.y)), abs(outwards.y) > abs(outwards.x));
        let steps = select(0.0, ceil((0.1 - across) / max(dot(axis, outwards), 0.5)), is_inner);
        let seen = seen_at(vec2i(texel + axis * steps));
        let depth = mix(stroke.depths.x, stroke.depths.y, share);
        let gap = gap_between(depth, seen.depth);
        let shows = select(lies_over(stroke, seen.mark, gap, length(vec2f(across, past))), (seen.mark & MARK_TRANSLUCENT) != 0u && gap > 1.0, is_redrawn);
        if coverage * opacity > 0.004 && shows && count < size.x * size.y {
            let fills_outside = ANTIALIAS && opacity == 1.0 && stroke.inset < 0.4
                && length(vec2f(max(across, 0.0), past)) + min(across, 0.0) + 0.5 <= width * (1.0 - stroke.inset);
            let words = pack_ink(Ink(color, coverage * opacity, fills_outside), depth);
            let at = 2u * index_of(vec2i(texel));
            atomicMax(&ink[at], words.x);
            atomicMax(&ink[at + 1u], words.y);
            note_ink(vec2i(texel), unpack_ink(words), depth, stroke.start + along * on_line - outwards);
        }
        if !(count + f32(LANES) < size.x * size.y) {
            break;
        }
    }
}

/// In a normal map, ink faces the viewer.
const FLAT_NORMAL = 0xff8080u;

@compute @workgroup_size(64)
fn draw_strokes(@builtin(global_invocation_id) id: vec3u) {
    let count = stroke_count();
    for (var index = id.x / LANES; index < count; index += ink_pass.thread_count / LANES) {
        draw(strokes.items[index], id.x % LANES, false);
    }
}

/// Whether something see-through shows just outside a stroke. It looks at every other texel.
fn meets_translucent(start: vec2f, end: vec2f) -> bool {
    let run = end - start;
    let steps = ceil(0.5 * length(run));
    let outside = start + vec2f(-run.y, run.x) / max(length(run), 1e-12);
    var found = 0u;
    for (var step = 0.0; step <= steps; step += 1.0) {
        found |= seen_at(vec2i(outside + run * step / max(steps, 1.0))).mark;
    }
    return (found & MARK_TRANSLUCENT) != 0u;
}

/// For the strokes of solid surfaces, which were blended over by what lies behind them.
@compute @workgroup_size(64)
fn redraw_strokes(@builtin(global_invocation_id) id: vec3u) {
    let count = stroke_count();
    let stride = ink_pass.thread_count / LANES;
    for (var index = id.x / LANES; index < count; index += stride) {
        // A software driver pays for a branch that is not taken, so a loop does the skipping.
        while index < count && !meets_translucent(strokes.items[index].start, strokes.items[index].end) {
            index += stride;
        }
        if index < count {
            draw(strokes.items[index], id.x % LANES, true);
        }
    }
}
