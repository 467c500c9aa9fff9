// Bevy's lights as one list: its suns, then the point and spot lights of the fragment's cluster.

/// Bevy's default sun, 10,000 lux, at its default exposure, EV100 9.7. That is intensity 1.
const BEVY_DAYLIGHT = 10000.0 / (1.2 * exp2(9.7));
/// Bevy's default ambient light, in cd/m². Under the default sun it shows the authored shade.
const BEVY_AMBIENT = 80.0;

struct BevyFragment {
    position: vec4f,
    /// Before normal mapping.
    normal: vec3f,
    pixel: vec2f,
    view_z: f32,
    receives_shadows: bool,
    /// Places in the cluster's list of lights.
    first_point: u32,
    first_spot: u32,
    light_count: u32,
    /// The light that changes places with the first.
    key: u32,
    /// How bright the ambient light makes a white `StandardMaterial`.
    least_light: f32,
}

var<private> bevy_fragment: BevyFragment;

/// How many lights of the list can cast shadows on one fragment.
const BEVY_SHADOWS = 64u;
/// The depth of each one's shadow, in a byte. They are packed by hand, since WebGL2 has no function for it.
var<private> bevy_shadow_bytes: array<u32, 16>;

fn bevy_find_lights(in: bevy_io::VertexOutput, normal: vec3f) {
    let receiver = bevy_mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT;
    var at: BevyFragment;
    at.position = in.world_position;
    at.normal = normal;
    at.pixel = in.position.xy;
    at.least_light = brightest(bevy_view::lights.ambient_color.rgb) * bevy_view::view.exposure;
    at.view_z = (bevy_view::view.view_from_world * in.world_position).z;
    at.receives_shadows = (bevy_meshes::mesh[in.instance_index].flags & receiver) != 0u;

    let cluster = bevy_clusters::unpack_clusterable_object_index_ranges(bevy_cluster(at));
    let suns = bevy_view::lights.n_directional_lights;
    at.first_point = cluster.first_point_light_index_offset;
    at.first_spot = cluster.first_spot_light_index_offset;
    at.light_count = suns + cluster.first_reflection_probe_index_offset - at.first_point;

    // The key light is the brightest sun, else the brightest lamp in range.
    var most = 0.0;
    for (var index = 0u; index < select(suns, at.light_count, suns == 0u); index++) {
        var color: vec3f;
        if suns == 0u {
            let lamp = bevy_lamp(bevy_clusters::get_clusterable_object_id(at.first_point + index));
            let offset = lamp.position_radius.xyz - at.position.xyz;
            let in_range = dot(offset, offset) * lamp.color_inverse_square_range.w < 1.0;
            color = lamp.color_inverse_square_range.rgb * f32(in_range);
        } else {
            color = bevy_view::lights.directional_lights[index].color.rgb;
        }
        let brightness = dot(color, vec3f(0.2126, 0.7152, 0.0722));
        at.key = select(at.key, index, brightness > most);
        most = max(most, brightness);
    }
    bevy_fragment = at;

    // Each call of `light_at` is inlined. With Bevy's shadow filters in it, a model would hold
    // several copies, and a driver that masks branches instead of skipping them would run them all.
    if at.receives_shadows && at.light_count > 0u {
        for (var slot = 0u; ; slot++) {
            let depth = u32(255.0 * saturate(1.0 - bevy_visibility(slot, at)) + 0.5);
            bevy_shadow_bytes[slot / 4u] |= depth << (slot % 4u * 8u);
            // With the test at the top, such a driver would run the body once more, masked.
            if slot + 1u >= min(at.light_count, BEVY_SHADOWS) {
                break;
            }
        }
    }
}

fn bevy_visibility(slot: u32, at: BevyFragment) -> f32 {
    let suns = bevy_view::lights.n_directional_lights;
    if slot < suns {
        let casts = bevy_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT;
        if (bevy_view::lights.directional_lights[slot].flags & casts) == 0u {
            return 1.0;
        }
        return bevy_sun_shadow(slot, at);
    }
    let place = at.first_point + slot - suns;
    let id = bevy_clusters::get_clusterable_object_id(place);
    if (bevy_lamp(id).flags & bevy_view_types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    if place >= at.first_spot {
        return bevy_spot_shadow(id, at);
    }
    return bevy_point_shadow(id, at);
}

fn light_count(surface: Surface) -> u32 {
    return max(bevy_fragment.light_count, 1u);
}

fn light_at(surface: Surface, index: u32) -> Light {
    var light = bevy_light(surface, index);
    // A model lights its lit side by the key light alone. One that is dimmer than the ambient
    // light would leave that side darker than the shade, so the shade takes its place.
    let strength = brightest(light.color);
    if index == 0u && strength < bevy_fragment.least_light {
        light.visibility *= strength / bevy_fragment.least_light;
        light.color += (1.0 - strength / bevy_fragment.least_light) * surface.ambient.rgb;
    }
    return light;
}

/// Bevy's ambient light gives the shade its hue. The shade keeps pace with the key light, is
/// darker if the ambient light is below its default, and is never darker than Bevy's own.
fn bevy_ambient(surface: Surface) -> vec4f {
    let color = bevy_view::lights.ambient_color.rgb;
    let level = brightest(color);
    let paced = saturate(level / BEVY_AMBIENT) * saturate(brightest(bevy_light(surface, 0u).color));
    return vec4f(color * max(paced, bevy_fragment.least_light) / max(level, 1e-20), f32(level > 0.0));
}

fn bevy_light(surface: Surface, index: u32) -> Light {
    let at = bevy_fragment;
    let slot = select(select(index, 0u, index == at.key), at.key, index == 0u);
    let suns = bevy_view::lights.n_directional_lights;
    let scale = bevy_view::view.exposure / BEVY_DAYLIGHT;
    var light: Light;
    light.direction = vec3f(0.0, 1.0, 0.0);
    let shadow = (bevy_shadow_bytes[slot % BEVY_SHADOWS / 4u] >> (slot % 4u * 8u)) & 255u;
    light.visibility = select(1.0, f32(255u - shadow) / 255.0, slot < BEVY_SHADOWS);
    if slot < suns {
        light.direction = bevy_view::lights.directional_lights[slot].direction_to_light;
        light.color = bevy_view::lights.directional_lights[slot].color.rgb * scale;
    } else if slot < at.light_count {
        let place = at.first_point + slot - suns;
        let id = bevy_clusters::get_clusterable_object_id(place);
        let offset = bevy_lamp(id).position_radius.xyz - at.position.xyz;
        let is_spot = place >= at.first_spot;
        var falloff = Term(bevy_falloff(id, is_spot, offset), vec2f(0.0));
        if ANTIALIAS && falloff_bands() > 0u {
            falloff.slope.x = bevy_falloff(id, is_spot, offset - surface.position_dx) - falloff.value;
            falloff.slope.y = bevy_falloff(id, is_spot, offset - surface.position_dy) - falloff.value;
        }
        light.direction = direction_of(offset);
        light.color = lamp_light(bevy_lamp(id).color_inverse_square_range.rgb * scale, falloff, falloff_bands());
    }
    return light;
}

/// `offset` leads to the lamp.
fn bevy_falloff(id: u32, is_spot: bool, offset: vec3f) -> f32 {
    let reach = bevy_lamp(id).color_inverse_square_range.w;
    return bevy_lighting::getDistanceAttenuation(dot(offset, offset), reach)
        * select(1.0, bevy_spot_cone(id, direction_of(offset)), is_spot);
}

/// Bevy packs the axis's x and z, and then the scale and offset of the cone's cosine.
fn bevy_spot_cone(id: u32, to_light: vec3f) -> f32 {
    let lamp = bevy_lamp(id);
    let packed = lamp.light_custom_data;
    let down = (lamp.flags & bevy_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
    let rise = sqrt(max(1.0 - dot(packed.xy, packed.xy), 0.0));
    let axis = vec3f(packed.x, select(rise, -rise, down), packed.y);
    let inside = saturate(-dot(axis, to_light) * packed.z + packed.w);
    return inside * inside;
}
