// Clear surfaces that still hide what is behind them, so that only the ink shows.

const BRIGHTEST = 1.0;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return vec4f(0.0);
}
