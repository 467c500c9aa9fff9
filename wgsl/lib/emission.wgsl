/// What the fragment has emitted so far. Whatever exceeds 1 feeds bloom.
var<private> emitted_light: vec3f;

/// Models pass their emission through this, so that it blooms and their highlights do not.
fn emit(light: vec3f) -> vec3f {
    emitted_light += light;
    return light;
}
