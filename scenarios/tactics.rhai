// A d20 plus aim must reach the unit's dodge. A near thing glances for half, and armour that is not pierced is taken off.
fn attack(weapon, unit) {
    let face = roll(d(20));
    let lead = face + weapon.aim - unit.dodge;
    let armour = max(unit.armour - weapon.pierce, 0);
    let blow = dice(weapon.damage);

    if face == 20 {
        deal(2 * blow - armour);
        "crit"
    } else if lead >= 4 {
        deal(blow - armour);
        "hit"
    } else if lead >= 0 {
        deal(blow / 2 - armour);
        "graze"
    } else {
        "miss"
    }
}
