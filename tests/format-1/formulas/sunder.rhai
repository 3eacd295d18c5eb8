fn enter(unit) { unit.marked = false; }

fn attack(attacker, defender) {
    let face = roll(d(6));
    while face == 1 { face = roll(d(6)); }
    let bonus = if defender.marked { attacker.edge + defender.edge } else { log2(vars.level).to_int() };
    if face + bonus < 4 + log10(10).to_int() { return "miss"; }
    defender.marked = true;
    defender.soak = max(defender.soak - 1, 0);
    "hit"
}
