// What the forward pass leaves in each texel for the ink passes: a word that tells shells apart,
// and a word with the albedo.

const MARK_ID = 0x3fffu;
const MARK_BACK = 0x4000u;
const MARK_CUT_OUT = 0x8000u;
const MARK_TRANSLUCENT = 0x10000u;
/// The outlines that a mark can name. Any after these share the last one's cut-outs and contacts.
const MOST_MARKED_STYLES = 256u;

/// `shell` is the vertex attribute. The ID is never 0, which marks an empty texel.
fn mark_of(instance: Instance, shell: u32) -> u32 {
    let id = 1u + (u32(instance.ids.x) * 4099u + (shell & SHELL_NUMBER)) % MARK_ID;
    let girth = u32(clamp(2.0 * log2(girth_of(instance, shell)) + 64.5, 0.0, 127.0));
    return id | (girth << 17u) | (min(u32(instance.ids.z), MOST_MARKED_STYLES - 1u) << 24u);
}

/// In world units.
fn girth_of(instance: Instance, shell: u32) -> f32 {
    return max(exp2(f32(shell >> SHELL_GIRTH_SHIFT) / 64.0 - 64.0) * instance.ids.w, 1e-30);
}

/// The same to half an octave.
fn marked_girth(mark: u32) -> f32 {
    return exp2(0.5 * f32((mark >> 17u) & 127u) - 32.0);
}

fn without_girth(mark: u32) -> u32 {
    return mark & ~(127u << 17u);
}

fn marked_style(mark: u32) -> u32 {
    return mark >> 24u;
}

fn is_same_shell(first: u32, second: u32) -> bool {
    return ((first ^ second) & MARK_ID) == 0u;
}

/// `to_edge` is how many texels away a cut-out's own edge is. Two or more count as two.
fn pack_albedo(albedo: vec3f, to_edge: f32) -> u32 {
    return pack4x8unorm(vec4f(sqrt(saturate(albedo)), 0.5 * to_edge));
}

fn marked_albedo(word: u32) -> vec3f {
    let root = unpack4x8unorm(word).rgb;
    return root * root;
}

fn marked_edge_distance(word: u32) -> f32 {
    return 2.0 * unpack4x8unorm(word).a;
}
