// How wide a line is, and how much of a pixel it covers. All lengths and gaps are in pixels.

/// The parameters of an outline that vary its weight, each as a share of its width.
struct Pen {
    inner: f32,
    crease: f32,
    contact: f32,
    cut_out: f32,
    taper: f32,
    thinning: f32,
}

/// The surface, if any, that is seen just outside a contour.
struct Beyond {
    /// How far behind the contour it is.
    gap: f32,
    is_empty: bool,
    is_other_shell: bool,
    /// The sine of the angle by which it leaves the plane of the contour's own face.
    off_plane: f32,
}

/// A width that is given for an image `reference_height` high, in one that is `height` high.
fn scaled_width(width: f32, least: f32, reference_height: f32, height: f32) -> f32 {
    let scaled = max(width * height / max(reference_height, 1e-6), min(width, least));
    return select(width, scaled, reference_height > 0.0 && height > 0.0);
}

/// `girth` is the shell's size. A card is a leaf, a lash or a decal.
fn contour_width(pen: Pen, width: f32, beyond: Beyond, girth: f32, is_card: bool) -> f32 {
    let inner = width * size_fade(pen, width, girth);
    // A line needs a gap as deep as it is wide, so it tapers as a fold closes. A card that lies
    // on something needs far more, so that it has no line rather than a broken one.
    let card_gap = min(0.5 * girth, select(2.5, 12.0, pen.contact > 0.0) * width);
    let least_gap = max(inner, select(0.0, card_gap, is_card && beyond.is_other_shell));
    let opened = saturate((beyond.gap - least_gap) / max((1.5 + 6.0 * pen.taper) * inner, 1e-6));
    // What stands far in front of its background is inked as heavily as a silhouette.
    let weight = mix(pen.inner, 1.0, smoothstep(20.0, 120.0, beyond.gap / max(width, 1e-6)));
    let touches = beyond.is_other_shell && !is_card;
    let contact = pen.contact * smoothstep(0.15, 0.4, beyond.off_plane) * f32(touches);
    let share = max(mix(opened, opened * (2.0 - opened), pen.taper) * weight, contact);
    return select(inner * share, width, beyond.is_empty);
}

/// `bend` and `least` are in degrees.
fn crease_width(pen: Pen, width: f32, bend: f32, least: f32, girth: f32) -> f32 {
    // A crease that opens and closes as a character moves grows in, and does not pop.
    let opened = select(f32(bend > least), saturate((bend - least) / (8.0 * pen.taper)), pen.taper > 0.0);
    return pen.crease * width * opened * size_fade(pen, width, 0.5 * girth);
}

/// Where two shells cut each other at an angle whose cosine is `cosine`.
fn intersection_width(pen: Pen, width: f32, cosine: f32, girth: f32) -> f32 {
    return pen.contact * width * (1.0 - smoothstep(0.8, 0.95, cosine)) * size_fade(pen, width, girth);
}

/// Keeps the inner lines of a small part to a fraction of its size.
fn size_fade(pen: Pen, width: f32, girth: f32) -> f32 {
    return mix(1.0, saturate(girth / max(5.0 * width, 1e-6)), pen.thinning);
}

/// Narrows a stroke over its last few widths. `to_end` is the distance to a loose end.
fn end_taper(pen: Pen, width: f32, to_end: f32, length: f32) -> f32 {
    let reach = min(8.0 * width, 0.5 * length);
    return mix(1.0, sqrt(saturate(to_end / max(reach, 1e-6))), pen.taper);
}

/// A line's width where lines would cover `crowding` of the paper: close by, and further round.
/// A silhouette gives way less, and never fades out.
fn thinned(width: f32, crowding: vec2f, silhouette: f32, pixel: f32) -> f32 {
    let crowded = crowding / vec2f(0.2, 0.105);
    let kept = inverseSqrt(sqrt(1.0 + crowded * crowded * crowded * crowded));
    let least = min(width, max(0.75 * pixel, 0.35 * width));
    return mix(width * min(kept.x, kept.y), max(width * min(kept.x, sqrt(kept.y)), least), silhouette);
}

/// The share of a pixel under a stroke that reaches `outside` to one side of its line and `inside`
/// to the other. The pixel's centre is `across` from the line, and `past` beyond its nearer end.
fn stroke_coverage(across: f32, past: f32, outside: f32, inside: f32, smoothed: bool) -> f32 {
    // Each side ends in a quarter disc, so that strokes meet in a round joint at any corner.
    let from_outer = length(vec2f(max(across, 0.0), past)) + min(across, 0.0) - outside;
    let from_inner = length(vec2f(min(across, 0.0), past * f32(inside > 0.0))) - max(across, 0.0) - inside;
    let ends = saturate(0.5 + max(outside, inside) - past) / saturate(0.5 + max(outside, inside));
    let share = min(saturate(0.5 - from_outer), 1.0) + saturate(0.5 - from_inner) - 1.0;
    return select(f32(from_outer <= 0.0 && from_inner < 0.02), min(saturate(share), ends), smoothed);
}
