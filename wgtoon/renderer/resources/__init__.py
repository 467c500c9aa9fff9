"""What a scene and a look become on the GPU: meshes, textures, uniforms and instances."""
