// Finds borders in the geometry, then inks every pixel by its distance to the nearest.

/// Distances are stored as a fraction of this many texels.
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

/// Red marks a border on a texel's right side, green one on its lower side.
@fragment
fn mark(in: Varyings) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let here = seen_at(geometry, at);
    let right = is_border(here, seen_at(geometry, at + vec2i(1, 0)));
    return vec4f(f32(right), f32(is_border(here, seen_at(geometry, at + vec2i(0, 1)))), 0.0, 1.0);
}

fn search_radius() -> i32 {
    return i32(ceil((0.5 * line_width() + 0.5) * f32(TEXELS_PER_PIXEL)));
}

fn source_at(texel: vec2i, outside: vec2f) -> vec2f {
    let last = vec2i(textureDimensions(source)) - 1;
    let inside = clamp(texel, vec2i(0), last);
    return select(outside, textureLoad(source, inside, 0).xy, all(inside == texel));
}

/// Per column of the image and row of the geometry: how far sideways each kind of mark is.
@fragment
fn search_rows(in: Varyings) -> @location(0) vec4f {
    let middle = in.clip.x * f32(TEXELS_PER_PIXEL);
    var nearest = vec2f(FAR);
    for (var x = i32(middle) - search_radius(); x < i32(middle) + search_radius(); x++) {
        let away = abs(f32(x) + vec2f(1.0, 0.5) - middle) - vec2f(0.0, 0.25);
        let marked = source_at(vec2i(x, i32(in.clip.y)), vec2f(0.0)) > vec2f(0.5);
        nearest = select(nearest, min(nearest, away), marked);
    }
    return vec4f(nearest / FAR, 0.0, 1.0);
}

@fragment
fn ink(in: Varyings) -> @location(0) vec4f {
    let middle = in.clip.y * f32(TEXELS_PER_PIXEL);
    var nearest = vec2f(FAR * FAR);
    for (var y = i32(middle) - search_radius(); y < i32(middle) + search_radius(); y++) {
        let across = source_at(vec2i(i32(in.clip.x), y), vec2f(1.0)) * FAR;
        let down = max(abs(f32(y) + vec2f(0.5, 1.0) - middle) - vec2f(0.25, 0.0), vec2f(0.0));
        nearest = min(nearest, across * across + down * down);
    }
    let away = sqrt(min(nearest.x, nearest.y)) / f32(TEXELS_PER_PIXEL);
    // Without smoothing a border lies between two pixels, and a thin line must still take one.
    let reach = select(max(0.5 * line_width(), 0.51), 0.5 * line_width(), ANTIALIAS);
    let alpha = effect.color.a * within(away, reach, f32(ANTIALIAS));
    if alpha == 0.0 {
        discard;
    }
    return vec4f(effect.color.rgb * alpha, alpha);
}
