// The instances of a mesh share its edges, and one that is posed has vertices of its own.

fn position_of(instance: Instance, word: u32) -> vec3f {
    let at = 3u * ((word & VERTEX_MASK) + instance.position_shift);
    return vec3f(positions[at], positions[at + 1u], positions[at + 2u]);
}
