/// Inverse-square light that fades to nothing at its range, as glTF recommends.
fn distance_falloff(squared_distance: f32, inverse_range: f32) -> f32 {
    let reached = min(squared_distance * inverse_range * inverse_range, 1.0);
    return (1.0 - reached * reached) / max(squared_distance, 1e-20);
}

/// 1 inside a spot light's inner cone and 0 outside its outer one, given their cosines.
fn cone_falloff(cosine: f32, inner: f32, outer: f32) -> f32 {
    let inside = saturate((cosine - outer) / max(inner - outer, 1e-4));
    return inside * inside;
}
