/// Each stop is five `f32`s: its place and its colour.
fn ramp(stops: &[u8], blends: bool) -> Image {
    let numbers: Vec<_> = stops.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let stop = |&[place, red, green, blue, alpha]: &[f32; 5]| (place, LinearRgba::new(red, green, blue, alpha));
    crate::ramp(&Vec::from_iter(numbers.as_chunks().0.iter().map(stop)), blends)
}
