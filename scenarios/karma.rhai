// A luck that keeps a ledger: each failure adds `gain` to the next chance, and each pass takes it away again.
fn start() { #{ karma: 0 } }

fn check(p, options) {
    let passed = chance(max(0.0, min(p + this.karma * options.gain, 1.0)));
    this.karma = if passed { max(this.karma - 1, -3) } else { min(this.karma + 1, 3) };
    passed
}
