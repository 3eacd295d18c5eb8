// Crawl's roll as its wiki gives it: 0 to to-hit, against the average of two rolls under twice EV.
fn attack(attacker, defender) {
    if attacker.to_hit >= 1500 {
        return "hit";
    }
    // One attack in twenty is settled by a coin, whatever the dice.
    if chance(0.05) {
        return if chance(0.5) { "hit" } else { "miss" };
    }
    let dodge = uniform(0, max(2 * defender.ev - 1, 0));
    if at_least(uniform(0, attacker.to_hit), (dodge + dodge) / 2) { "hit" } else { "miss" }
}
