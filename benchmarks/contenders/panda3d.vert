// One of SURFACE, HULL and CASTER is defined.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 to_shadow;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
#ifdef SURFACE
out vec3 world_normal;
#ifdef SHADOWED
out vec3 in_shadow_map;
#endif
#ifdef INSTANCED
flat out vec3 instance_color;
#endif
#endif
#ifdef TEXTURED
in vec2 p3d_MultiTexCoord0;
out vec2 uv;
#endif
#ifdef SKINNED
uniform mat4 p3d_TransformTable[JOINTS];
in vec4 transform_weight;
in uvec4 transform_index;
#endif
#ifdef INSTANCED
// Three rows of the instance's matrix, and its colour.
in vec4 row0, row1, row2, tint;
#endif

void main() {
    vec4 position = p3d_Vertex;
    vec4 normal = vec4(p3d_Normal, 0.0);
#ifdef SKINNED
    mat4 skin = p3d_TransformTable[transform_index.x] * transform_weight.x
        + p3d_TransformTable[transform_index.y] * transform_weight.y
        + p3d_TransformTable[transform_index.z] * transform_weight.z
        + p3d_TransformTable[transform_index.w] * transform_weight.w;
    position = skin * position;
    normal = skin * normal;
#endif
#ifdef INSTANCED
    position.xyz = position * mat3x4(row0, row1, row2);
    normal.xyz = normal * mat3x4(row0, row1, row2);
#endif
#ifdef TEXTURED
    uv = p3d_MultiTexCoord0;
#endif

#ifdef CASTER
    gl_Position = to_shadow * (p3d_ModelMatrix * position);
#else
    gl_Position = p3d_ModelViewProjectionMatrix * position;
#endif
#ifdef HULL
    vec4 step = p3d_ModelViewProjectionMatrix * normal;
    vec2 outwards = (step.xy * gl_Position.w - gl_Position.xy * step.w) * SIZE;
    gl_Position.xy += normalize(outwards + 1e-9) * 2.0 * WIDTH / SIZE * gl_Position.w;
#endif
#ifdef SURFACE
    world_normal = (p3d_ModelMatrix * normal).xyz;
#ifdef SHADOWED
    vec4 lifted = p3d_ModelMatrix * position + vec4(normalize(world_normal) * LIFT, 0.0);
    in_shadow_map = (to_shadow * lifted).xyz * vec3(0.5, -0.5, 0.5) + 0.5;
#endif
#ifdef INSTANCED
    instance_color = tint.rgb;
#endif
#endif
    // Drawn upside down, so that the copy in memory has its top row first.
    gl_Position.y = -gl_Position.y;
}
