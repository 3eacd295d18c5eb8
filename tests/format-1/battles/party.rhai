fn enter(unit) { unit.stunned = false; }

fn turn(unit, allies, foes) {
    if unit.stunned {
        unit.stunned = false;
    } else if unit.potions > 0 && health_left(unit) < 3 {
        unit.potions -= 1;
        heal(unit, d(2));
    } else if unit.role == "captain" {
        strike(strongest(allies), weakest(foes));
    } else if unit.role == "archer" && this_round() == 1 {
        hurt(foes[0], 1);
    } else if unit.role == "brute" {
        if strike(foes[0]) == "miss" { hurt(unit, 1); }
    } else {
        strike();
    }
}

fn attack(attacker, defender) {
    let face = roll(d(4));
    if face < defender.armour { return "miss"; }
    if face < 4 { return "hit"; }
    defender.stunned = true;
    defender.armour = 2;
    double_dice();
    "crit"
}
