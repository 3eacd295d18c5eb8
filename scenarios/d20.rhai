// A d20 plus a bonus against armour class. A natural 20 crits, and a natural 1 always misses.
fn attack(attacker, defender) {
    let die = if attacker.advantage { highest(d(20), d(20)) } else { d(20) };
    let natural = roll(die);
    if natural == 20 {
        "crit"
    } else if natural > 1 && natural + attacker.bonus >= defender.armour_class {
        "hit"
    } else {
        "miss"
    }
}
