// Finds borders in the geometry, then inks every pixel by its distance to the nearest.

/// Distances are stored as bytes, in quarters of a texel.
const FAR = 63.75;

/// In pixels. The search for borders reaches no further than the widest.
fn line_width() -> f32 {
    return min(scaled_width(effect.width, 0.75, effect.reference_height, view.image_size.y), 16.0);
}

fn is_border(here: Seen, there: Seen) -> bool {
    if here.node == 0u || there.node == 0u {
        return here.node != there.node && effect.silhouette != 0u;
    }
    // A slope also changes depth quickly; a step lies off both sides' tangent planes.
    let step = there.position - here.position;
    let off_plane = min(abs(dot(step, here.normal)), abs(dot(step, there.normal)));
    let least = effect.depth * f32(TEXELS_PER_PIXEL) * texel_size(-here.position.z);
    let stepped = effect.depth > 0.0 && abs(step.z) > least && off_plane > 0.5 * least;
    // Across a step the normals belong to different surfaces, and say nothing of a crease.
    let touching = abs(step.z) < 12.0 * texel_size(-here.position.z);
    let bent = dot(here.normal, there.normal) < cos(radians(effect.crease_angle)) - 4e-3;
    return stepped || (bent && touching)
        || (effect.materials != 0u && here.paint != there.paint)
        || (effect.objects != 0u && here.node != there.node);
}

/// For one texel: whether a border lies on its right side, and on its lower side.
fn borders_of(here: Seen, right: Seen, below: Seen) -> vec2f {
    return vec2f(f32(is_border(here, right)), f32(is_border(here, below)));
}

/// Red and green hold the borders of a pixel's upper row of texels, and blue and alpha those of its
/// lower row. In each, the left texel counts one third and the right one two.
@fragment
fn mark(in: Varyings) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy) * i32(TEXELS_PER_PIXEL);
    let first = seen_at(geometry, at);
    let right = seen_at(geometry, at + vec2i(1, 0));
    let below = seen_at(geometry, at + vec2i(0, 1));
    var marks = vec4f(borders_of(first, right, below), 0.0, 0.0);
    if TEXELS_PER_PIXEL == 2u {
        let last = seen_at(geometry, at + 1);
        marks += vec4f(0.0, 0.0, borders_of(below, last, seen_at(geometry, at + vec2i(0, 2))));
        marks += 2.0 * vec4f(
            borders_of(right, seen_at(geometry, at + vec2i(2, 0)), last),
            borders_of(last, seen_at(geometry, at + vec2i(2, 1)), seen_at(geometry, at + vec2i(1, 2))),
        );
    }
    return marks / 3.0;
}

/// In pixels.
fn search_radius() -> i32 {
    return i32(ceil(0.5 * line_width()));
}

fn source_at(pixel: vec2i) -> vec4f {
    let inside = clamp(pixel, vec2i(0), vec2i(view.viewport) - 1);
    return textureLoad(source, inside, 0) * f32(all(inside == pixel));
}

/// How near the nearest mark of each channel is, sideways. Zero is FAR, as in a cleared texture.
@fragment
fn search_rows(in: Varyings) -> @location(0) vec4f {
    let scale = f32(TEXELS_PER_PIXEL);
    var nearest = vec4f(FAR);
    for (var x = -search_radius(); x <= search_radius(); x++) {
        let marks = vec4u(3.0 * source_at(vec2i(in.clip.xy) + vec2i(x, 0)) + 0.5);
        let offsets = (f32(x) - 0.5) * scale + vec4f(1.0, 0.5, 2.0, 1.5);
        let away = abs(offsets) - vec4f(0.0, 0.25, 0.0, 0.25);
        nearest = select(nearest, min(nearest, away.xyxy), (marks & vec4u(1u)) != vec4u(0u));
        nearest = select(nearest, min(nearest, away.zwzw), marks >= vec4u(2u));
    }
    return 1.0 - nearest / FAR;
}

@fragment
fn ink(in: Varyings) -> @location(0) vec4f {
    let scale = f32(TEXELS_PER_PIXEL);
    var nearest = vec4f(FAR * FAR);
    for (var y = -search_radius(); y <= search_radius(); y++) {
        let across = FAR - round(255.0 * source_at(vec2i(in.clip.xy) + vec2i(0, y))) * 0.25;
        let offsets = (f32(y) - 0.5) * scale + vec4f(0.5, 1.0, 1.5, 2.0);
        let down = max(abs(offsets) - vec4f(0.25, 0.0, 0.25, 0.0), vec4f(0.0));
        nearest = min(nearest, across * across + down * down);
    }
    let away = sqrt(min(min(nearest.x, nearest.y), min(nearest.z, nearest.w))) / scale;
    // Without smoothing a border lies between two pixels, and a thin line must still take one.
    let reach = select(max(0.5 * line_width(), 0.51), 0.5 * line_width(), ANTIALIAS);
    let alpha = effect.color.a * within(away, reach, f32(ANTIALIAS));
    if alpha == 0.0 {
        discard;
    }
    return vec4f(effect.color.rgb * alpha, alpha);
}
