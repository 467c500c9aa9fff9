/// The final colour. Ambient light counts once, however many lights make up `direct`.
fn composite(albedo: vec3f, ambient: vec3f, direct: vec3f) -> vec3f {
    return albedo * (ambient + direct);
}
