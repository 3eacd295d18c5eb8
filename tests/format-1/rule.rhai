fn start() {
    #{ edge: roll(uniform(0, 1)) }
}

fn attack(attacker, defender) {
    if chance(attacker.luck) {
        return "crit";
    }
    let swing = highest(d(6), d(6)) * 2 / 3 + lowest(d(4), 2) + successes(attacker.skill, 10, 8, 10) - 1;
    let landed = at_least(swing + this.edge, dice(defender.guard));
    this.edge = if landed { 0 } else { 2 };
    if landed { "hit" } else { "parry" }
}
