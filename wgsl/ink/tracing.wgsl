// What the steps that trace segments and borders share: they smooth edges and add strokes.

struct InkStyle {
    style: Style,
    @align(16) outline: OutlineParameters,
}

@group(1) @binding(5) var<storage> styles: array<InkStyle>;
/// For each texel, a byte for its right, left, lower and upper neighbour. The lowest bit says that
/// an edge of a mesh runs between the two, and each other bit gives the neighbour 1/14 of the
/// texel. Bits fill from the bottom, so OR keeps the larger share.
@group(1) @binding(6) var<storage, read_write> crossings: array<atomic<u32>>;

fn pen_of(outline: OutlineParameters) -> Pen {
    return Pen(
        outline.inner_width,
        outline.crease_width,
        outline.contact_width,
        outline.cutout_width,
        outline.taper,
        outline.thinning,
    );
}

/// In texels, at a depth, on an edge whose outside lies towards `outwards` on the screen.
fn full_width(outline: OutlineParameters, depth: f32, outwards: vec2f) -> f32 {
    let height = view.image_size.y / view.scale;
    let pixels = scaled_width(outline.width, outline.min_width, outline.reference_height, height);
    var width = select(pixels * view.scale, outline.width * view.image_size.y, outline.units == UNITS_SCREEN);
    width = select(width, outline.width / texel_size(depth), outline.units == UNITS_WORLD);
    let shaded = saturate(0.3 - dot(outwards, ink_pass.towards_light));
    return min(width * (1.0 + outline.swell * shaded), WIDEST_STROKE);
}

/// Records that an edge passes `distance` from a texel's centre, on the way to the given sides.
fn add_crossing(texel: vec2i, axis: u32, sides: vec2<bool>, distance: f32) {
    let level = select(0u, u32(14.0 * saturate(0.5 - distance) + 0.5), ANTIALIAS);
    let bits = dot(vec2u(sides), vec2u(1u, 256u)) * ((2u << level) - 1u);
    if all(texel == inside_view(texel)) {
        atomicOr(&crossings[index_of(texel)], bits << (16u * axis));
        touch(texel, texel);
    }
}

/// `albedo` is as the marks hold it.
fn add_stroke(unpainted: Stroke, style: InkStyle, albedo: u32) {
    var stroke = unpainted;
    let surface = marked_albedo(albedo);
    let own = tinted_ink(style.outline.color.rgb, surface, style.outline.multiply);
    let color = ink_color(own, surface, style.outline.surface_mix, style.outline.darken);
    stroke.color = pack4x8unorm(encoded_as_srgb(vec4f(color, style.style.opacity)));
    stroke.thinning = style.outline.thinning;
    let slot = atomicAdd(&strokes.count, 1u);
    if slot < arrayLength(&strokes.items) {
        strokes.items[slot] = stroke;
    }

    let area = 0.5 * (stroke.widths.x + stroke.widths.y) * distance(stroke.start, stroke.end);
    let middle = 0.5 * (stroke.start + stroke.end);
    let is_in_view = all(middle == clamp(middle, vec2f(0.0), view.viewport));
    if is_in_view && stroke.kind != STROKE_HIDDEN && stroke.thinning > 0.0 {
        add_crowding(middle, 0u, area);
        add_crowding(middle, 1u, area);
    }
}
