// Bevy's meshes.

fn bevy_is_mirrored(instance: u32) -> bool {
    let upright = bevy_mesh_types::MESH_FLAGS_SIGN_DETERMINANT_MODEL_3X3_BIT;
    return (bevy_meshes::mesh[instance].flags & upright) == 0u;
}
