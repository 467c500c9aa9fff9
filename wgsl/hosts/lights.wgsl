// The scene's lights and their shadows. The LAMP_ arrays are generated constants.

const SUN = 0u;
const SPOT = 2u;

/// Filled before shading, since smoothing a shadow's edge takes derivatives.
var<private> visibilities: array<f32, LAMP_COUNT>;

fn light_count(surface: Surface) -> u32 {
    return LAMP_COUNT;
}

/// The fragment's position as it was drawn, and as models are given it.
var<private> drawn_position: vec3f;
var<private> true_position: vec3f;

fn light_at(surface: Surface, index: u32) -> Light {
    let position = drawn_position + (surface.position - true_position);
    var color = select(lights.lamps[index].color, vec3f(1.0), KEY_IS_WHITE && index == 0u);
    if LAMP_KINDS[index] != SUN {
        let strengths = vec3f(
            falloff(index, position),
            falloff(index, position + surface.position_dx * surface.smoothing),
            falloff(index, position + surface.position_dy * surface.smoothing),
        );
        color = lamp_light(color, Term(strengths.x, strengths.yz - strengths.x), falloff_bands());
    }
    return Light(towards_lamp(index, position), color, visibilities[index]);
}

fn falloff(index: u32, position: vec3f) -> f32 {
    let offset = lights.lamps[index].position - position;
    return distance_falloff(dot(offset, offset), lights.lamps[index].inverse_range) * in_cone(index, direction_of(offset));
}

fn in_cone(index: u32, to_light: vec3f) -> f32 {
    if LAMP_KINDS[index] != SPOT {
        return 1.0;
    }
    let cosine = dot(to_light, lights.lamps[index].direction);
    return cone_falloff(cosine, lights.lamps[index].inner_cosine, lights.lamps[index].outer_cosine);
}

fn towards_lamp(index: u32, position: vec3f) -> vec3f {
    if LAMP_KINDS[index] == SUN {
        return select(lights.lamps[index].direction, DEFAULT_SUN, KEY_IS_DEFAULT_SUN && index == 0u);
    }
    return direction_of(lights.lamps[index].position - position);
}

/// A fragment that asks whether it is in shadow.
struct Receiver {
    position: vec3f,
    /// The smooth one and the facet's.
    normals: mat2x3f,
    /// The mesh's typical facet length and radius of curvature.
    shape: vec2f,
    /// A surface that fades takes its own shadows whole, and fades with them.
    fades: bool,
    /// The centre and radius of a sphere in which nothing casts a shadow on it.
    unshadowing: vec4f,
}

fn look_up_shadows(receiver: Receiver) {
    visibilities[0] = visibility_of(0u, receiver);
    for (var index = 1u; index < LAMP_COUNT; index++) {
        visibilities[index] = visibility_of(index, receiver);
    }
}

/// Where the way from a point to a lamp leaves a sphere, or nearly reaches the lamp.
fn outside_sphere(index: u32, position: vec3f, sphere: vec4f) -> vec3f {
    let to_light = towards_lamp(index, position);
    let offset = sphere.xyz - position;
    let along = dot(offset, to_light);
    let gap = sphere.w * sphere.w - dot(offset, offset);
    let exit = select(0.0, along + sqrt(max(along * along + gap, 0.0)), gap > 0.0);
    let most = select(0.9 * distance(position, lights.lamps[index].position), exit, LAMP_KINDS[index] == SUN);
    return position + to_light * min(exit, most);
}

fn visibility_of(index: u32, receiver: Receiver) -> f32 {
    if LAMP_CASTS[index] == 0u {
        return 1.0;
    }
    var position = receiver.position;
    if receiver.unshadowing.w > 0.0 {
        position = outside_sphere(index, position, receiver.unshadowing);
    }
    let normals = receiver.normals;
    let to_light = towards_lamp(index, position);
    var layer = select(lights.lamps[index].first_view, 0u, index == 0u);
    var texel = lights.lamps[index].shadow_texels.x;
    if LAMP_KINDS[index] != SUN {
        layer += select(0u, cube_face(-to_light), lights.lamps[index].view_count == 6u);
        texel *= distance(position, lights.lamps[index].position);
    } else if TWO_SUN_VIEWS && lights.lamps[index].view_count == 2u {
        // A sun's first view is sharp round what the camera looks at; its second holds the rest.
        let is_outside = any(abs((lights.shadow_views[layer] * vec4f(position, 1.0)).xy) > vec2f(0.98));
        layer += u32(is_outside);
        texel = select(texel, lights.lamps[index].shadow_texels.y, is_outside);
    }
    let to_eye = towards_eye(view_lens(), position);
    let lifted = position + shadow_offset(normals, to_light, to_eye, texel) + to_light * shadow_lift(to_light * normals, receiver.shape.x, receiver.shape.y);

    let clip = shadow_clip(index, layer, lifted);
    let at = select(clip.xyz, clip.xyz / max(clip.w, 1e-30), LAMP_KINDS[index] != SUN);
    let seen = all(abs(at.xy) < vec2f(1.0)) && clip.w > 0.0;
    var visibility = crisp(select(1.0, filtered_shadow(layer, at), seen));
    if HAS_FADED_CASTERS {
        let opacities = textureGather(0, caster_opacity, opacity_sampler, vec2f(0.5, -0.5) * at.xy + 0.5, layer);
        let opacity = select(max(max(opacities.x, opacities.y), max(opacities.z, opacities.w)), 1.0, receiver.fades);
        visibility *= mix(1.0, crisp(select(1.0, filtered_shadow(lights.first_faded_layer + layer, at), seen)), opacity);
    }
    return visibility;
}

/// A software driver is slow to read a uniform, and under the default sun most of the matrix is known.
fn shadow_clip(index: u32, layer: u32, position: vec3f) -> vec4f {
    let matrix = lights.shadow_views[layer];
    if KEY_IS_DEFAULT_SUN && index == 0u {
        let scales = matrix[0].xxz / DEFAULT_SUN_AXES[0].xxz;
        return vec4f(DEFAULT_SUN_AXES * position * scales + matrix[3].xyz, 1.0);
    }
    return matrix * vec4f(position, 1.0);
}

fn crisp(filtered: f32) -> f32 {
    return crisp_shadow(filtered, vec2f(dpdx(filtered), dpdy(filtered)) * f32(ANTIALIAS));
}

/// In the order +x, -x, +y, -y, +z, -z.
fn cube_face(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(direction[axis] < 0.0);
}

/// A 3x3 tent, whose half-way contour hides the texels' stairs. Two squares and two corners read
/// ten texels, where four bilinear comparisons would read sixteen.
fn filtered_shadow(layer: u32, at: vec3f) -> f32 {
    let side = f32(textureDimensions(shadow_map).x);
    let place = (vec2f(0.5, -0.5) * at.xy + 0.5) * side;
    let texel = vec2f(1.0, -1.0) / side;
    let corner = floor(place) * texel.x;
    // Nothing is drawn beyond depth 0, so a ground that lies farther still is shadowed by all.
    let depth = clamp(at.z, 1e-7, 1.0);
    let first = textureGatherCompare(shadow_map, shadow_sampler, corner, layer, depth);
    let last = textureGatherCompare(shadow_map, shadow_sampler, corner + texel.x, layer, depth);
    let upper = textureSampleCompareLevel(shadow_map, shadow_sampler, corner + 0.5 * texel.x + texel, layer, depth);
    let lower = textureSampleCompareLevel(shadow_map, shadow_sampler, corner + 0.5 * texel.x - texel, layer, depth);
    let far = fract(place);
    let left = vec3f(first.w, first.x, lower);
    let rows = left + (vec3f(upper, last.z, last.y) - left) * far.x + vec3f(first.z, first.y, last.x);
    return 0.25 * (rows.x + (rows.z - rows.x) * far.y + rows.y);
}
