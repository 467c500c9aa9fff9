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
    let mipmaps = crate::images::wants_mipmaps(&image);
    crate::images::prepared(&image, crate::images::Alpha::Data, mipmaps).unwrap_or(image)
}
