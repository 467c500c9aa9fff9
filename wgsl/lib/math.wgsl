// Arithmetic that gives no NaN where the built-in functions would.

/// Zero stays zero, where `normalize` is undefined.
fn direction_of(vector: vec3f) -> vec3f {
    // The floor is near the smallest normal float, so tiny models keep their directions.
    return vector * inverseSqrt(max(dot(vector, vector), 1e-37));
}

/// `base` is clamped to 0..1, and zero gives zero whatever the exponent.
fn unit_power(base: f32, exponent: f32) -> f32 {
    // The cap keeps an infinite exponent from meeting log2(1) = 0.
    let power = exp2(log2(clamp(base, 1e-30, 1.0)) * clamp(exponent, 0.0, 1e30));
    return select(0.0, power, base > 0.0);
}

/// Vector parameters use zero for "follow the scene".
fn is_set(vector: vec3f) -> bool {
    return any(vector != vec3f(0.0));
}
