fn attack(a, b) { if roll(d(4294967297)) % 2 == 0 { "hit" } else { "miss" } }
