// Finds the mesh's material: alone in its bind group, or one of many where Bevy is bindless.

struct BevyStored {
    parameters: MaterialParameters,
    paint: Paint,
}

var<private> material: MaterialParameters;

#ifdef BINDLESS
/// For each material, and each binding that it would have had, a place in one of Bevy's arrays.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> bevy_places: array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> bevy_materials: array<BevyStored>;
var<private> bevy_slot: u32;

fn bevy_place(number: u32) -> u32 {
    return bevy_places[bevy_slot * BEVY_BINDING_COUNT + number];
}

fn bevy_load_material(instance: u32) {
    bevy_slot = bevy_meshes::mesh[instance].material_and_lightmap_bind_group_slot & 0xffffu;
    let place = bevy_place(0u);
    material = bevy_materials[place].parameters;
    paint = bevy_materials[place].paint;
}
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> bevy_stored: BevyStored;

fn bevy_load_material(instance: u32) {
    material = bevy_stored.parameters;
    paint = bevy_stored.paint;
}
#endif
