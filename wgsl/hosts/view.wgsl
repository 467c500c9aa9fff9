// Bind group 0, which every pass of our renderer shares. Its structs are generated from
// wgtoon/renderer/layouts.py.

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> lights: Lights;
@group(0) @binding(2) var shadow_map: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
/// How occluded each pixel is, and how thick the mesh is there.
@group(0) @binding(4) var occlusion_map: texture_2d<f32>;
/// For each shadow map, the opacity of the fading casters, whose depths are in layers of their own.
@group(0) @binding(5) var caster_opacity: texture_2d_array<f32>;
@group(0) @binding(6) var opacity_sampler: sampler;
/// For each face, where its hair shades it. See hosts/character.wgsl.
@group(0) @binding(7) var hair_map: texture_2d<f32>;

fn view_lens() -> Lens {
    return Lens(view.clip_from_world, view.eye, view.viewport, view.pixel_size);
}

fn world_position(instance: Instance, position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn linear_part(instance: Instance) -> mat3x3f {
    return transpose(mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz));
}

fn clip_position(position: vec3f) -> vec4f {
    return view.clip_from_world * vec4f(position, 1.0);
}
