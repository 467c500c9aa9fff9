// Walks along each segment a row of texels at a time. Where it is visible, the two texels beside
// it learn where it crosses, and its visible pieces become strokes.

struct Segments {
    count: u32,
    items: array<Segment>,
}

@group(1) @binding(7) var<storage> segments: Segments;

/// In texels. The rasteriser rounds vertices, so a centre this near an edge may be on either side.
const ROUNDING = 0.0625;
/// In texels. A floor that is seen at a low angle comes this much nearer within one texel.
const STEEPEST_FLOOR = 16.0;
/// In texels. A surface hides an edge that lies at least this far beneath it.
const HIDING_DEPTH = 0.3;

/// Where a segment crosses one row, or one column.
struct Crossing {
    /// From 0 to 1 along the segment.
    along: f32,
    depth: f32,
    inner: Seen,
    outer: Seen,
    /// The texel after the outer one.
    further: vec2i,
    is_own: bool,
    is_visible: bool,
}

fn has(segment: Segment, flag: u32) -> bool {
    return (segment.flags & flag) != 0u && (HAS_CUT_OUTS || flag != SEGMENT_CUT_OUT);
}

fn texel_of(across: f32, row: f32, axis: u32) -> vec2i {
    return vec2i(select(vec2f(across, row), vec2f(row, across), axis == 1u));
}

/// The first and last row whose centre a segment passes, where `axis` runs along the rows.
fn rows_of(segment: Segment, axis: u32) -> vec2f {
    let ends = select(vec2f(segment.start.y, segment.end.y), vec2f(segment.start.x, segment.end.x), axis == 1u);
    return vec2f(ceil(min(ends.x, ends.y) - 0.5), floor(max(ends.x, ends.y) - 0.5));
}

fn along_at(segment: Segment, axis: u32, place: f32) -> f32 {
    let ends = select(vec2f(segment.start.y, segment.end.y), vec2f(segment.start.x, segment.end.x), axis == 1u);
    return saturate((place - ends.x) / select(ends.y - ends.x, 1.0, ends.x == ends.y));
}

/// Whether one smooth surface runs in front of an edge that lies `share` of the way between the
/// middle two of four texels. Both faces of a concave crease are in front of it too, but they bend.
fn is_covered(gaps: vec4f, share: f32) -> bool {
    let bends = abs(gaps.xy - 2.0 * gaps.yz + gaps.zw);
    return mix(gaps.y, gaps.z, share) < -HIDING_DEPTH - bends.x - bends.y;
}

/// Looks at both sides of a segment in one row. If it `passes` the row's centre, they are smoothed.
fn cross_row(segment: Segment, outwards: vec2f, axis: u32, row: f32, passes: bool) -> Crossing {
    var at: Crossing;
    at.along = along_at(segment, axis, row + 0.5);
    at.depth = mix(segment.depths.x, segment.depths.y, at.along);
    let point = mix(segment.start, segment.end, at.along);
    let place = select(point.x, point.y, axis == 1u) - 0.5;
    let outward = select(outwards.x, outwards.y, axis == 1u);
    let sides = vec2f(floor(place - ROUNDING), floor(place + ROUNDING) + 1.0);
    let ordered = select(sides.yx, sides, outward > 0.0);
    at.inner = seen_at(texel_of(ordered.x, row, axis));
    at.outer = seen_at(texel_of(ordered.y, row, axis));
    at.further = texel_of(ordered.y + sign(outward), row, axis);

    let gaps = vec2f(gap_between(at.depth, at.inner.depth), gap_between(at.depth, at.outer.depth));
    let near = abs(gaps) < vec2f(0.75 + 1.2 * segment.steepness);
    // Through a cut-out's hole, more of the same shell may show.
    let is_through = has(segment, SEGMENT_CUT_OUT) && !near.x;
    let own = vec2(is_same_shell(at.inner.mark, segment.mark) && !is_through, is_same_shell(at.outer.mark, segment.mark));
    // A contour shows if nothing is in front of it on its outer side. A part thinner than a texel may
    // cover neither side, but a clear part of a cut-out looks the same, and must leave no line.
    let is_thin = gaps.x > 0.0 && !has(segment, SEGMENT_CUT_OUT);
    let contour_shows = (own.x || is_thin) && gaps.y > select(0.0, -STEEPEST_FLOOR, own.x && !own.y);
    let contour_divides = contour_shows && own.x && (!own.y || gaps.y > 1.5);
    // A crease or a seam shows where its own faces do.
    let same_side = ((vec2u(at.inner.mark, at.outer.mark) ^ vec2u(segment.mark)) & vec2u(MARK_BACK)) == vec2u(0u);
    let on_faces = vec2(own.x && same_side.x && near.x, own.y && same_side.y && near.y);

    let is_contour = has(segment, SEGMENT_CONTOUR);
    at.is_own = select(on_faces.x, own.x, is_contour);
    let is_crease = has(segment, SEGMENT_HARD) && own.y && near.y && gaps.y > -STEEPEST_FLOOR;
    at.is_visible = select(any(on_faces), contour_shows || (is_crease && own.x), is_contour);
    if at.is_visible && min(gaps.x, gaps.y) < 0.0 {
        let inmost = texel_of(ordered.x - sign(outward), row, axis);
        let next_gaps = vec2f(gap_between(at.depth, depth_at(inmost)), gap_between(at.depth, depth_at(at.further)));
        // Each side's surface is carried on to the edge, to see whether it passes in front of it.
        let slopes = next_gaps - gaps;
        let at_edge = gaps - slopes * abs(ordered - place);
        let covers = (at_edge + 0.05 * abs(slopes) < vec2f(-HIDING_DEPTH)) & (gaps < vec2f(0.0));
        let share = (place - ordered.x) / (ordered.y - ordered.x);
        let is_sunk = any(covers & !own & vec2(!is_contour, true));
        at.is_visible = !is_sunk && !is_covered(vec4f(next_gaps.x, gaps, next_gaps.y), share);
    }
    // Most seams of a texture do not show, and smoothing them would blur a pattern on the screen.
    let changes = abs(unpack4x8unorm(at.inner.albedo).rgb - unpack4x8unorm(at.outer.albedo).rgb);
    let seam_shows = has(segment, SEGMENT_HARD | SEGMENT_BORDER) || brightest(changes) > 0.02;
    if passes && at.is_visible && select(all(on_faces) && seam_shows, contour_divides, is_contour) {
        let before = floor(place);
        let offset = place - before;
        // Rows that the segment runs nearly along are only marked: the columns smooth it.
        let distances = select(vec2f(1.0), vec2f(offset, 1.0 - offset) * abs(outward), abs(outward) > 0.45);
        add_crossing(texel_of(before, row, axis), axis, vec2(true, offset < ROUNDING), distances.x);
        add_crossing(texel_of(before + 1.0, row, axis), axis, vec2(offset > 1.0 - ROUNDING, true), distances.y);
    }
    return at;
}

fn beyond(segment: Segment, at: Crossing) -> Beyond {
    let offset = vec2f(at.further) + 0.5 - mix(segment.start, segment.end, at.along);
    let step = vec3f(offset, clamp(gap_between(at.depth, depth_at(at.further)), -1e4, 1e4));
    let off_plane = abs(dot(unpack4x8snorm(segment.normal).xyz, step)) / max(length(offset), 1.0);
    let is_other = !is_same_shell(at.outer.mark, segment.mark);
    return Beyond(gap_between(at.depth, at.outer.depth), at.outer.mark == 0u, is_other, off_plane);
}

fn is_in_hole(segment: Segment, outwards: vec2f, along: f32) -> bool {
    let depth = mix(segment.depths.x, segment.depths.y, along);
    let seen = depth_at(vec2i(mix(segment.start, segment.end, along) - outwards));
    return gap_between(depth, seen) > 2.0 + 2.0 * segment.steepness;
}

/// Sums over the visible rows of one piece of a segment.
struct Piece {
    rows: vec2f,
    count: f32,
    /// Of the row, its square, the width, and the row times the width: a least-squares line.
    sums: vec4f,
    widest: f32,
    silhouette: f32,
    inset: f32,
    touches: bool,
    albedo: u32,
}

/// The width at the two ends of a piece. A fitted line is steady where single rows are not.
fn fitted_widths(piece: Piece, first_row: f32) -> vec2f {
    let means = piece.sums / piece.count;
    let slope = (means.w - means.x * means.z) / (means.y - means.x * means.x + 0.1);
    let ends = piece.rows - first_row + vec2f(-0.5, 0.5);
    return clamp(means.z + slope * (ends - means.x), vec2f(0.0), vec2f(piece.widest));
}

fn trace(segment: Segment) {
    let style = styles[segment.style];
    let pen = pen_of(style.outline);
    let run = segment.end - segment.start;
    let span = length(run);
    let outwards = vec2f(-run.y, run.x) / max(span, 1e-12);
    let axis = u32(abs(run.x) > abs(run.y));
    let is_contour = has(segment, SEGMENT_CONTOUR);
    let is_card = has(segment, SEGMENT_CARD);
    var crosses_hole = false;
    if has(segment, SEGMENT_CUT_OUT) {
        crosses_hole = is_in_hole(segment, outwards, 0.1) || is_in_hole(segment, outwards, 0.9);
    }
    // With no line round the cut-out itself, the bits of its card's border would be specks.
    let is_inked = !crosses_hole || pen.cut_out > 0.0;
    var is_hard = has(segment, SEGMENT_HARD);
    if is_hard && has(segment, SEGMENT_CUT_OUT) {
        // The folds of a cut-out card are no part of what is painted on it.
        is_hard = !is_card && segment.bend < 150.0 && (is_contour || !crosses_hole);
    }
    let least_bend = max(style.outline.crease_angle, style.outline.facet_angle * f32(has(segment, SEGMENT_FACETED)));
    let painted = unpack2x16float(segment.widths);

    // A segment that passes no row's centre still looks at the nearest row.
    let passed = rows_of(segment, axis);
    let passes = passed.x <= passed.y;
    let middle = 0.5 * (segment.start + segment.end);
    let rows = select(vec2f(floor(select(middle.y, middle.x, axis == 1u))), passed, passes);
    let longest = max(ink_pass.cell_sides.x, 2.0 * full_width(style.outline, segment.depths.x, outwards));
    let piece_rows = ceil((rows.y - rows.x + 1.0) / ceil((rows.y - rows.x + 1.0) / longest));

    // These loops are tested at their ends, since Mesa 22 runs a whole turn after a test at the top.
    var row = rows.x;
    loop {
        let first = row;
        let last = min(first + piece_rows - 1.0, rows.y);
        let depth = mix(segment.depths.x, segment.depths.y, along_at(segment, axis, 0.5 * (first + last + 1.0)));
        let full = full_width(style.outline, depth, outwards * f32(is_contour));
        let girth = segment.girth / texel_size(depth);
        let crease = f32(is_hard)
            * crease_width(pen, full, segment.bend, least_bend, girth);

        var piece = Piece(vec2f(1e9, -1e9), 0.0, vec4f(0.0), 0.0, 0.0, 0.0, false, segment.tint);
        loop {
            let at = cross_row(segment, outwards, axis, row, passes);
            let x = row - first;
            row += 1.0;
            if at.is_visible != HIDDEN_LINES {
                let outside = beyond(segment, at);
                let factor = mix(painted.x, painted.y, at.along);
                let contour = select(contour_width(pen, full * factor, outside, girth, is_card), full * pen.inner, HIDDEN_LINES);
                // A hard edge keeps its crease as it turns into a contour, so that the line never drops out.
                let width = max(crease * factor, contour * f32(is_contour));
                let is_fold = !is_contour || crease * factor > contour;
                piece.rows = vec2f(min(piece.rows.x, first + x), first + x);
                piece.count += 1.0;
                piece.sums += vec4f(x, x * x, width, x * width);
                piece.widest = max(piece.widest, width);
                piece.silhouette += f32(outside.is_empty && is_contour);
                // A line at a contact lies on both things, as an intersection's does.
                let touches = outside.is_other_shell && pen.contact > 0.0 && outside.gap < 8.0 * full;
                piece.inset += select(0.5, 0.5 * f32(touches) * saturate(2.0 - outside.gap / max(4.0 * full, 1e-6)), !is_fold);
                piece.touches = piece.touches || touches || is_fold;
                piece.albedo = select(piece.albedo, at.inner.albedo, at.is_own);
            }
            if row > last || (at.is_visible == HIDDEN_LINES && piece.count > 0.0) {
                break;
            }
        }
        if is_inked && piece.widest > THINNEST_STROKE {
            let outer_rows = piece.rows + select(vec2f(0.0, 1.0), vec2f(-1.0, 2.0), piece.rows == rows);
            var along = vec2f(along_at(segment, axis, outer_rows.x), along_at(segment, axis, outer_rows.y));
            var widths = fitted_widths(piece, first);
            widths = select(widths, widths.yx, along.x > along.y);
            along = vec2f(min(along.x, along.y), max(along.x, along.y));
            let loose = vec2(has(segment, SEGMENT_LOOSE_START), has(segment, SEGMENT_LOOSE_END));
            let to_ends = select(vec2f(1e9), vec2f(along.x, 1.0 - along.y) * span, loose & vec2(!is_contour));
            let lengths = (along.y - along.x) * span;
            widths.x *= end_taper(pen, full, min(to_ends.x, to_ends.y + lengths), span);
            widths.y *= end_taper(pen, full, min(to_ends.x + lengths, to_ends.y), span);

            var stroke: Stroke;
            stroke.start = mix(segment.start, segment.end, along.x);
            stroke.end = mix(segment.start, segment.end, along.y);
            stroke.depths = mix(segment.depths.xx, segment.depths.yy, along);
            stroke.widths = widths;
            stroke.mark = segment.mark;
            stroke.inset = piece.inset / piece.count;
            stroke.silhouette = piece.silhouette / piece.count;
            stroke.kind = select(STROKE_FOLD, select(STROKE_OUTLINE, STROKE_CONTACT, piece.touches), is_contour);
            stroke.kind = select(stroke.kind, STROKE_HIDDEN, HIDDEN_LINES);
            add_stroke(stroke, style, piece.albedo);
        }
        if !(row <= rows.y) {
            break;
        }
    }

    let columns = rows_of(segment, 1u - axis);
    for (var column = columns.x;; column += 1.0) {
        _ = cross_row(segment, outwards, 1u - axis, column, column <= columns.y);
        if !(column < columns.y) {
            break;
        }
    }
}

/// Whether something lies well in front of all of a segment. It looks at every third texel.
fn is_buried(start: vec2f, end: vec2f, depths: vec2f, steepness: f32) -> bool {
    let run = end - start;
    let steps = ceil(max(abs(run.x), abs(run.y)) / 3.0);
    // A contour can show from its outer side alone.
    let outwards = vec2f(-run.y, run.x) / max(length(run), 1e-12);
    for (var step = 0.0; step <= steps; step += 1.0) {
        let along = step / max(steps, 1.0);
        let seen = depth_at(vec2i(start + along * run + 0.75 * outwards));
        if gap_between(mix(depths.x, depths.y, along), seen) > -1.5 * STEEPEST_FLOOR - 2.0 * steepness {
            return false;
        }
    }
    return true;
}

@compute @workgroup_size(64)
fn trace_segments(@builtin(global_invocation_id) id: vec3u) {
    let count = min(segments.count, arrayLength(&segments.items));
    for (var index = id.x; index < count; index += ink_pass.thread_count) {
        // Threads run in step, so each first skips to a segment that is worth the wait.
        while !HIDDEN_LINES && index < count {
            let each = &segments.items[index];
            if !is_buried((*each).start, (*each).end, (*each).depths, (*each).steepness) {
                break;
            }
            index += ink_pass.thread_count;
        }
        if index < count {
            trace(segments.items[index]);
        }
    }
}
