fn start() { false }

fn check(p, options) {
    this = !chance(if this { min(p * vars.growth, 1.0) } else { p });
    !this
}
