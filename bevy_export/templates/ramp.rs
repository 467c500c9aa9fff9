/// Two rows of `f32` RGBA: the colours, and their running integral.
fn ramp(table: &[u8]) -> Image {
    use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

    let size = Extent3d {
        width: table.len() as u32 / 32,
        height: 2,
        depth_or_array_layers: 1,
    };
    let (format, usage) = (TextureFormat::Rgba32Float, RenderAssetUsages::default());
    Image::new(size, TextureDimension::D2, table.to_vec(), format, usage)
}
