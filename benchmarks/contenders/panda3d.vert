uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
#ifndef HULL
out vec3 world_normal;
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
    gl_Position = p3d_ModelViewProjectionMatrix * position;
#ifdef HULL
    vec4 step = p3d_ModelViewProjectionMatrix * normal;
    vec2 outwards = (step.xy * gl_Position.w - gl_Position.xy * step.w) * SIZE;
    gl_Position.xy += normalize(outwards + 1e-9) * 2.0 * WIDTH / SIZE * gl_Position.w;
#else
    world_normal = (p3d_ModelMatrix * normal).xyz;
#endif
#ifdef TEXTURED
    uv = p3d_MultiTexCoord0;
#endif
    // Drawn upside down, so that the copy in memory has its top row first.
    gl_Position.y = -gl_Position.y;
}
