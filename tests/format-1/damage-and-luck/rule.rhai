fn start(attacker, defender) { #{ guard: defender.guard } }

fn attack(attacker, defender) {
    let faces = pool(attacker.dice, d(6));
    if faces[1] < this.guard { this.guard = max(this.guard - 1, 2); return "miss"; }
    if faces[0] < 5 { return "graze"; }
    deal(dice("1..2"));
    deal(health_left() / 3);
    "hit"
}
