/// Light that comes through towards the eye: sat(V · -normalize(L + distortion × N)) ^ power.
fn translucency(surface: Surface, to_light: vec3f, distortion: f32, power: f32) -> Term {
    let bent = direction_of(to_light + distortion * surface.normal);
    let slope = -distortion * facing(surface, surface.to_eye).slope;
    return powered(Term(-dot(surface.to_eye, bent), slope), power);
}

/// (1 - diffuse) ^ power: a glow wherever that light does not reach.
fn inverse_diffuse(diffuse: Term, power: f32) -> Term {
    return powered(Term(1.0 - diffuse.value, -diffuse.slope), power);
}
