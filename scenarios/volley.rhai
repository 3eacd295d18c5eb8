// A wargame's three throws of a d6: to hit, to wound, and the target's save. A shot that passes them all deals `damage`.
fn attack(gun, model) {
    let hits = at_least(d(6), gun.skill);
    if !hits || !at_least(d(6), gun.wounds_on) { return "miss"; }
    if at_least(d(6) - gun.piercing, model.save) { "block" } else { "hit" }
}
