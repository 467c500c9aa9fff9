/// A band of light along the lit side of the silhouette: an edge at `amount` in
/// (1 - N·V) × diffuse ^ threshold.
fn rim(towards_eye: Term, diffuse: Term, amount: f32, threshold: f32) -> f32 {
    let grazing = 1.0 - towards_eye.value;
    let reach = unit_power(diffuse.value, threshold);
    // The power's slope is unbounded at the terminator; within a pixel of it, hold it still.
    let steepness = threshold / max(diffuse.value, max(length(diffuse.slope), 1e-6));
    let slope = reach * (grazing * min(steepness, 1e6) * diffuse.slope - towards_eye.slope);
    return soft_edge(Term(grazing * reach, slope), amount, 0.01) * soft_edge(diffuse, 0.0, 0.0);
}
