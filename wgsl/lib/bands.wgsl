/// Splits a lighting term into `count` steps above zero: round(light × count) / count.
/// A count of 0 gives one edge, at the terminator.
fn banded(light: Term, count: u32) -> f32 {
    let steps = max(f32(count), 1.0);
    let below = floor(max(light.value, 0.0) * steps);
    // Ties go to the even step, as `round` sends them.
    let tie = 4.0 * TIE_BREAK * fract(0.5 * below);
    let two_tone = count == 0u;
    let threshold = select((below + 0.5) / steps - tie, 0.005, two_tone);
    let risen = soft_edge(light, threshold, select(0.0, 0.005, two_tone));
    return select(min((below + risen) / steps, 1.0), risen, two_tone);
}
