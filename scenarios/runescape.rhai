// Old School RuneScape: both sides roll from 0 to their maximum, and the attacker must roll higher.
fn attack(attacker, defender) {
    let attack = uniform(0, attacker.attack_roll);
    let defence = uniform(0, defender.defence_roll);
    if at_least(attack, defence + 1) { "hit" } else { "miss" }
}
