// A model that uses what WGSL has and Godot's shading language lacks or spells differently.
// Each band of the image shows one function's result.

struct Knot {
    at: f32,
    weights: array<vec2f, 2>,
    frame: mat3x2f,
}

const PI = 3.0;
const STEPS = array(0.1, 0.4, 0.7, 0.9);
const ORIGIN = Knot(0.25, array(vec2f(0.1, 0.2), vec2f(0.3, 0.4)), mat3x2f());
const TINY = 1e-30f;
override gain: f32 = 0.5;

var<private> calls: u32 = 3u;
var<private> trail: array<f32, 3>;
var<private> last: Knot;

fn counted() -> u32 {
    calls += 1u;
    trail[calls % 3u] += 0.125;
    return calls;
}

fn decode_srgb(value: ptr<function, vec3f>) {
    *value *= 0.5;
}

fn bump(value: ptr<private, u32>) {
    *value += 2u;
}

fn light(x: f32) -> f32 {
    var sum = 0.0;
    var i = 0;
    loop {
        if i == 2 { continue; }
        sum += x * f32(i) * 0.05;
        continuing {
            i++;
            break if i > 5;
        }
    }
    while sum < 0.3 { sum += 0.07; }
    for (var i = 0u; i < 9u; i += 2u) {
        let sum = f32(i);
        if sum > 5.0 { break; }
    }
    return sum;
}

fn first_above(x: f32) -> vec2f {
    for (var row = 0; row < 3; row++) {
        for (var column = 0; column < 3; column++) {
            if f32(3 * row + column) > x * 10.0 { return vec2f(vec2i(row, column)); }
        }
    }
    return vec2f(0.5);
}

fn global(x: f32) -> f32 {
    var result = 0.0;
    for (var turn = 0; turn < 3; turn++) {
        switch i32(x * 7.0) - turn - 1 {
            case -1, 0: { result += 0.1; }
            case 1: { continue; }
            case 2, default: {
                if turn == 1 { break; }
                result += 0.2;
            }
            case 4: { return 0.9; }
        }
        result += 0.05;
    }
    switch u32(x * 3.0) {
        default: { result *= 0.9; }
    }
    switch u32(x * 4.0) {
        case default, 3u: { result += 0.03; }
        case 1u: {}
    }
    return result;
}

fn matrices(x: f32) -> vec3f {
    var wide = mat3x2f(vec2f(x, 0.2), vec2f(0.3, 0.1), vec2f(0.5, x));
    let tall = mat2x3f(0.1, 0.2, x, 0.3, 0.1, 0.2);
    let which = u32(x * 2.9);
    wide[which] = vec2f(0.4, 0.1);
    wide[1].y = 0.25;
    wide[0][which % 2u] += 0.1;
    let square = wide * tall + transpose(tall) * transpose(wide);
    let affine = mat4x3f(tall[0], tall[1], vec3f(0.1), vec3f(x)) * 0.5;
    let sum = (tall + 2.0 * tall - tall) * square[1] + (tall * wide) * vec3f(0.3);
    let row = vec4f(0.2) * transpose(affine) + wide[which] * wide;
    return 0.5 * (sum + row + affine * vec4f(0.1, 0.2, x, 0.1)) + determinant(square) + (vec3f(x) * tall).y * 0.1;
}

fn integers(x: f32) -> vec3f {
    let n = i32(x * 40.0) - 20;
    let pair = vec2i(n, -n) / vec2i(3, 4) + vec2i(n) % vec2i(5, -3);
    let bits = ((u32(n + 20) * 0x9e3779b1u) >> 7u) ^ ~(1u << u32(n & 3));
    let least = min(n, -2147483647 - 1) >> 30u;
    let chosen = select(vec2u(1u, 9u), vec2u(7u, 3u), pair > vec2i(0));
    let flags = vec2(n > 0, n % 2 == 0) | !vec2(n > -9, true);
    let both = ((n > 3) & (n < 12)) || (all(flags) && n != 2);
    let packed = unpack4x8unorm(pack4x8unorm(vec4f(x, 0.5, 0.25, 1.0))).x + unpack2x16float(pack2x16float(vec2f(x))).y;
    return vec3f(
        f32(abs(pair.x) + clamp(pair.y, -2, 5) + 4 + least + sign(n)) / 24.0,
        f32(bits % 97u + dot(chosen, vec2u(2u, 3u))) / 150.0,
        0.3 * f32(both) + 0.2 * packed + bitcast<f32>(bitcast<u32>(x) & 0xfff00000u) * 0.25,
    );
}

fn reversed(values: array<f32, 3>) -> array<f32, 3> {
    return array(values[2], values[1], values[0]);
}

fn aggregates(x: f32) -> vec3f {
    var grid: array<array<f32, 3>, 2>;
    let row = u32(x * 1.9);
    grid[row] = reversed(array(x, 0.5, 0.2));
    grid[1 - row][1] = STEPS[u32(x * 3.9)];
    var knots = array(ORIGIN, Knot());
    knots[1].weights[row].y = x;
    last = knots[row];
    last.frame[2] = vec2f(x);
    let copy = grid;
    return vec3f(copy[0][1] * copy[1][1] + reversed(copy[row])[2] * 0.3, last.at + last.weights[1].y * 0.5, (last.frame * vec3f(0.5)).x);
}

fn numbers(x: f32) -> vec3f {
    let parts = modf(x * 4.0);
    let wrapped = (vec2f(x, -x) * 5.0) % 0.7;
    let texture = saturate(fma(x, 0.5, 0.1)) + round(x * 4.0) * 0.05 + trunc(-x * 3.0) * 0.02;
    let flat = mix(vec3f(0.1), vec3f(0.6), x) * atan2(x, 0.5) + inverseSqrt(4.0 + x) * PI * 0.1;
    let small = x * TINY * 1e30 + max(x * 1e-22, 1e-37) * 1e21;
    return vec3f(parts.fract * 0.5 + parts.whole * 0.1, 0.4 + 0.3 * wrapped.x + 0.2 * wrapped.y, texture) * 0.6 + flat * small * gain;
}

fn built_ins(x: f32) -> vec3f {
    let v = vec3f(x, 0.3, 1.0 - x);
    let n = normalize(v);
    let angles = sin(v) * cos(v) + tan(0.5 * v) + asin(v) - acos(v) + atan(v) + sinh(v) - cosh(v) + tanh(v);
    let rays = reflect(v, n) + refract(-n, n, 0.8) + faceForward(v, n, v) + cross(v, n.zxy) + distance(v, n);
    let powers = pow(v, vec3f(1.5)) + exp(-v) + exp2(v) + log(1.0 + v) + log2(1.0 + v) + sqrt(v) + degrees(radians(v));
    let cuts = step(vec3f(0.5), v) + smoothstep(vec3f(0.2), vec3f(0.8), v) + ceil(v) + sign(v - 0.5) + abs(v - 0.5);
    let whole = vec3u(v * 9.0);
    let counts = min(whole, vec3u(4u)) + max(whole, vec3u(2u)) + clamp(whole, vec3u(1u), vec3u(7u)) + 2u * whole / 3u;
    let halved = (vec3i(whole) - 4) >> vec3u(1u);
    let turn = mat3x3f(n, n.yzx, v) * 0.5 - mat3x3f(v, v, v) + mat3x3f();
    let flags = select(v > vec3f(0.5), whole == vec3u(2u), x > 0.7);
    let picked = select(v, n, flags) + f32(any(flags)) + vec3f(flags) + vec3f(-halved) * 0.1 + (turn * turn)[u32(x * 2.9)];
    return 0.3 + 0.05 * (angles + rays + powers + cuts + picked) + vec3f(counts) * 0.005;
}

fn state(x: f32) -> vec3f {
    var color = vec3f(x, f32(counted() * 2u + counted()) / 16.0, 1.0);
    bump(&calls);
    let skipped = x > 0.5 && counted() > 0u;
    decode_srgb(&color);
    let all_of_it = material;
    return color + vec3f(trail[u32(x * 2.9)], f32(calls) * 0.02 + f32(skipped) * 0.1, all_of_it.length * 0.1);
}

fn shade(surface: Surface) -> vec3f {
    // Steps of x keep every threshold above clear of rounding.
    let x = (floor(surface.pixel.x / 4.0) % 37.0 + 0.37) / 37.0;
    switch u32(surface.pixel.y / 8.0) % 9u {
        case 0u: { return vec3f(light(x), global(x), material.sample * dot(first_above(x), vec2f(1.0, 0.3))); }
        case 1u: { return matrices(x); }
        case 2u: { return integers(x); }
        case 3u: { return aggregates(x); }
        case 4u: { return numbers(x); }
        case 5u: { return state(x); }
        case 6u: { return tones_at(Term(x, vec2f()), 0.0) * f32(material.shown) * material.axis; }
        case 7u: { return built_ins(x) * material.paint_color.rgb; }
        default: { return decal_at(surface.uv).rgb * f32(material.mode == MODE_SOFT_LIGHT) * f32(material.steps) / 4.0; }
    }
}
