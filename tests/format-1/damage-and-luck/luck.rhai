fn start(options) { 0 }

fn check(p, options) {
    let passes = chance(min(p + this * options.gain, 1.0));
    this = if passes { 0 } else { min(this + 1, 2) };
    passes
}
