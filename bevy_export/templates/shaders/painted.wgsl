// Reads the base texture for `coverage_of`, so that every pass cuts the same holes.

/// The alpha cuts holes at `paint.cutoff`.
const MASKED = #{MASKED} == 1;
/// The texture is premultiplied. If it is MASKED, its smaller levels hold the share that is solid.
const HAS_HOLES = #{HAS_HOLES} == 1;
const IGNORES_VERTEX_COLORS = #{IGNORES_VERTEX_COLORS} == 1;
const ANTIALIAS = #{ANTIALIAS} == 1;

struct Painted {
    tint: vec4f,
    texel: vec4f,
    vertex_color: vec4f,
    minified: f32,
    solid_share: f32,
}

fn bevy_painted(tint: vec4f, vertex_color: vec4f, uv: Uv, mip_bias: f32) -> Painted {
    var painted = Painted(tint, vec4f(1.0), vertex_color, 0.0, 0.0);
    if TEXTURED {
        painted.texel = bevy_base_texel(uv.at, mip_bias);
    }
    if TEXTURED && HAS_HOLES {
        var color = painted.texel;
        if MASKED && ANTIALIAS {
            let size = bevy_base_size();
            let level = 0.5 * log2(max(max(dot(uv.dx * size, uv.dx * size), dot(uv.dy * size, uv.dy * size)), 1.0));
            painted.minified = saturate(level);
            painted.solid_share = bevy_base_level(uv.at, max(level, 1.0)).a;
        } else if MASKED {
            let sharp = bevy_base_level(uv.at, 0.0);
            color = select(sharp, color, color.a > 0.05);
            painted.texel.a = sharp.a;
        }
        painted.texel = vec4f(color.rgb / max(color.a, 1e-4), painted.texel.a);
    }
    return painted;
}

fn bevy_base_texel(uv: vec2f, mip_bias: f32) -> vec4f {
    return textureSampleBias(base_texture, base_sampler, uv, mip_bias);
}

fn bevy_base_level(uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(base_texture, base_sampler, uv, level);
}

fn bevy_base_size() -> vec2f {
    return vec2f(textureDimensions(base_texture));
}
