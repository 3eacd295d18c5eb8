// In the style of XCOM's aim assist: each miss in a row adds a hidden bonus, but never past 95%.
fn start() {
    #{ misses: 0 }
}

fn attack(attacker, defender) {
    let assisted = attacker.aim + this.misses * attacker.bonus_per_miss;
    if chance(max(attacker.aim, min(assisted, 0.95))) {
        this.misses = 0;
        return "hit";
    }
    // Once the cap is reached, further misses change nothing. Not counting them keeps the states few.
    if assisted < 0.95 {
        this.misses += 1;
    }
    "miss"
}
