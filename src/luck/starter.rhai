// A luck of your own. Save it as my_luck.rhai, and try it on any rule:
//
//     tohit try flat attacker.hit_chance=40% --luck "independent,my_luck.rhai(gain=15%)"
//
// In a scenario beside it, write: luck = "my_luck.rhai(gain=15%)"

// Optional: what the luck remembers during one fight. `check` sees it as `this`.
fn start() {
    #{ owed: 0 }
}

// One check, to which the rule gives the chance p, from 0 to 1. Return true if it passes.
// `options` holds what stands in the brackets; 15% arrives as 0.15.
fn check(p, options) {
    let gain = if "gain" in options { options.gain } else { 0.1 };

    // Throws: chance(0.25), roll(d(100)), at_least(a, b).
    let passed = chance(min(p + this.owed * gain, 1.0));

    // A failure is owed back, and a pass pays one off. The cap keeps the states few, and so the figures exact.
    this.owed = if passed { max(this.owed - 1, 0) } else { min(this.owed + 1, 4) };
    passed
}
