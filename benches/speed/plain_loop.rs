//! The baseline: what a person would write for one matchup, with real dice and the same tallies as tohit.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use rayon::prelude::*;

const ATTACKS: usize = 100;
const FIGHTS_A_BLOCK: u64 = 5_000;

const MISS: usize = 0;
const HIT: usize = 1;
const CRIT: usize = 2;
const DODGE: usize = 3;

/// A matchup, and a loop that plays so many fights of it and gives the hit rate.
pub struct Workload {
    pub name: &'static str,
    pub matchup: &'static str,
    pub play: fn(u64) -> f64,
}

pub const WITH_DAMAGE: [Workload; 2] = [
    Workload {
        name: "kill",
        matchup: "flat attacker.hit_chance=65% attacker.crit_chance=8% attacker.damage=2d6+3 defender.health=600",
        play: |fights| to_the_death(fights, 600, 0),
    },
    Workload {
        name: "regen",
        matchup: "flat attacker.hit_chance=65% attacker.crit_chance=8% attacker.damage=2d6+3 defender.health=200 defender.regen=5",
        play: |fights| to_the_death(fights, 200, 5),
    },
];

pub const WORKLOADS: [Workload; 5] = [
    Workload { name: "flat", matchup: "flat attacker.hit_chance=25%", play: flat },
    Workload { name: "prd", matchup: "flat attacker.hit_chance=25% --luck prd", play: prd },
    Workload {
        name: "poe",
        matchup: "poe attacker.hit_chance=37% attacker.crit_chance=10% defender.dodge_chance=20%",
        play: poe,
    },
    Workload { name: "dcss", matchup: "dcss attacker.to_hit=30 defender.ev=15", play: dcss },
    Workload { name: "wod", matchup: "wod attacker.pool=6 defender.defense=2", play: wod },
];

fn flat(fights: u64) -> f64 {
    hit_rate(fights, |_| (), |(), rng| usize::from(rng.random::<f64>() < 0.25))
}

fn prd(fights: u64) -> f64 {
    hit_rate(
        fights,
        |_| 1.0,
        |tries, rng| {
            let hit = rng.random::<f64>() < 0.084_744_091_9 * *tries;
            *tries = if hit { 1.0 } else { *tries + 1.0 };
            usize::from(hit)
        },
    )
}

fn poe(fights: u64) -> f64 {
    hit_rate(
        fights,
        |rng| rng.random_range(1..=100),
        |entropy: &mut u32, rng| {
            *entropy += 37;
            if *entropy <= 100 {
                return MISS;
            }
            *entropy -= 100;
            if rng.random::<f64>() < 0.2 {
                DODGE
            } else if rng.random::<f64>() < 0.1 && rng.random::<f64>() < 0.37 {
                CRIT
            } else {
                HIT
            }
        },
    )
}

fn dcss(fights: u64) -> f64 {
    hit_rate(
        fights,
        |_| (),
        |(), rng| {
            if rng.random::<f64>() < 0.05 {
                return usize::from(rng.random::<bool>());
            }
            usize::from(rng.random_range(0..=30u32) >= (rng.random_range(0..30u32) + rng.random_range(0..30u32)) / 2)
        },
    )
}

fn wod(fights: u64) -> f64 {
    hit_rate(
        fights,
        |_| (),
        |(), rng| {
            let (mut dice, mut successes) = (4, 0);
            while dice > 0 {
                let face = rng.random_range(1..=10u32);
                successes += u32::from(face >= 8);
                dice -= u32::from(face < 10);
            }
            usize::from(successes > 0) + usize::from(successes >= 5)
        },
    )
}

fn to_the_death(fights: u64, full: i64, regen: i64) -> f64 {
    hit_rate(
        fights,
        |_| Harm { health: full, lived: 0, dealt: 0 },
        |harm, rng| {
            let outcome = match rng.random::<f64>() {
                ..0.052 => CRIT,
                ..0.65 => HIT,
                _ => MISS,
            };
            let thrown = if outcome == MISS { 0 } else { rng.random_range(1..=6) + rng.random_range(1..=6) + 3 };
            let damage = if outcome == CRIT { 2 * thrown } else { thrown };
            harm.dealt += damage;
            if harm.health > 0 {
                harm.health = if damage < harm.health { full.min(harm.health - damage + regen) } else { 0 };
                harm.lived += 1;
            }
            outcome
        },
    )
}

struct Harm {
    health: i64,
    lived: u32,
    dealt: i64,
}

struct Tally {
    outcomes: [u64; 4],
    streaks: [[u64; ATTACKS + 1]; 2],
    longest: [[u64; ATTACKS + 1]; 2],
    hits: [u64; ATTACKS + 1],
}

fn hit_rate<S>(
    fights: u64,
    start: impl Fn(&mut Rng) -> S + Sync,
    attack: impl Fn(&mut S, &mut Rng) -> usize + Sync,
) -> f64 {
    let blocks = (0..fights / FIGHTS_A_BLOCK).into_par_iter().map(|block| {
        let (mut rng, zeros) = (Rng::seed_from_u64(block), [0; ATTACKS + 1]);
        let mut tally = Tally { outcomes: [0; 4], streaks: [zeros; 2], longest: [zeros; 2], hits: zeros };
        for _ in 0..FIGHTS_A_BLOCK {
            let (mut state, mut side, mut streak, mut longest, mut hits) = (start(&mut rng), 0, 0, [0; 2], 0);
            for _ in 0..ATTACKS {
                let outcome = attack(&mut state, &mut rng);
                let landed = usize::from(outcome == HIT || outcome == CRIT);
                tally.outcomes[outcome] += 1;
                hits += landed;
                if landed != side {
                    tally.streaks[side][streak] += 1;
                    (side, streak) = (landed, 0);
                }
                streak += 1;
                longest[side] = longest[side].max(streak);
            }
            tally.streaks[side][streak] += 1;
            tally.longest[0][longest[0]] += 1;
            tally.longest[1][longest[1]] += 1;
            tally.hits[hits] += 1;
            std::hint::black_box(state);
        }
        let Tally { outcomes, .. } = std::hint::black_box(tally);
        outcomes[HIT] + outcomes[CRIT]
    });
    blocks.sum::<u64>() as f64 / (fights * ATTACKS as u64) as f64
}
