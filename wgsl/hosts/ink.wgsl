// Draws the listed strokes, STROKES_PER_GROUP to an instance.

@group(2) @binding(0) var<storage> list: StrokeList;
@group(2) @binding(5) var<storage> uvs: array<vec4f>;
@group(2) @binding(6) var<storage> colors: array<vec2u>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) @interpolate(perspective, centroid) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) group: u32) -> Varyings {
    let corners = 2u * (list.cap_steps + 1u);
    let slot = group * STROKES_PER_GROUP + index / corners;
    let stroke = unpack_stroke(list.strokes[min(slot, list.count - 1u)]);
    let span = spans[stroke.span];
    let instance = instances[span.instance];
    let first = 3u * (span.first_face + stroke.face);
    let end = index & 1u;
    let here = indices[first + (stroke.corner + end) % 3u];
    let there = indices[first + (stroke.corner + 1u - end) % 3u];

    var out: Varyings;
    out.color = instance.tint;
    var width = stored.width * select(1.0, view.image_size.y, stored.units == UNITS_SCREEN);
    if HAS_COLORS {
        let color = vec4f(unpack2x16unorm(colors[here].x), unpack2x16unorm(colors[here].y));
        out.color *= color;
        width *= channel_of(color, stored.width_channel, 1.0);
    }
    if HAS_UVS {
        width *= width_map_at(Uv(uvs[here].xy, vec2f(0.0), vec2f(0.0))).g;
    }
    if TEXTURED {
        let middle = (uvs[indices[first]] + uvs[indices[first + 1u]] + uvs[indices[first + 2u]]) / 3.0;
        out.uv = ink_uv(uvs[here].xy, middle.xy);
    }
    out.clip = hull_position(view_lens(), HullCorner(
        world_position(instance, position_of(here)),
        world_position(instance, position_of(there)),
        select(1.0, -1.0, stroke.clockwise != (end == 1u)),
        f32(index % corners / 2u) / f32(list.cap_steps),
        stroke_width(stroke.kind, width, stored.crease_width),
        stored.units == UNITS_WORLD,
        stroke.kind,
    ));
    out.clip = select(out.clip, vec4f(0.0, 0.0, -1.0, 1.0), slot >= list.count);

    return out;
}

@fragment
fn ink(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
    if TEXTURED {
        color *= textureSampleLevel(base_texture, base_sampler, in.uv, 0.0);
    }
    if CUT_OUT && color.a < paint.cutoff {
        discard;
    }
    if DRAWS_NORMALS {
        return for_target(normal_as_color(vec3f(0.0, 0.0, 1.0)));
    }
    let own = tinted_ink(stored.color.rgb, color.rgb, stored.multiply);
    return for_target(vec4f(ink_color(own, color.rgb, stored.surface_mix, stored.darken), 1.0));
}
