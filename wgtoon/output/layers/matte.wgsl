fn shade(surface: Surface) -> vec3f {
    return material.id_color.rgb;
}
