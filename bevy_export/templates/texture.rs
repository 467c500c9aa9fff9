fn texture(png: &[u8], srgb: bool, sampler: ImageSamplerDescriptor) -> Image {
    let image = Image::from_buffer(
        png,
        ImageType::Extension("png"),
        CompressedImageFormats::NONE,
        srgb,
        ImageSampler::Descriptor(sampler),
        RenderAssetUsages::default(),
    );
    let image = image.expect("the embedded file is a PNG");
    crate::images::with_mipmaps(&image).unwrap_or(image)
}
