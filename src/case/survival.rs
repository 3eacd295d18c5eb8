//! Health and regeneration, of one defender or of several in a row.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Survival {
    pub health: i64,
    pub regen: i64,
    /// How many there are, if the matchup says.
    pub defenders: Option<u32>,
}

/// How the defenders stand during a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Standing {
    pub kills: u32,
    /// The current one's. It is 0 once the last is dead, and where there is no health to lose.
    pub health: i64,
}

impl Standing {
    pub fn at_start(survival: Option<Survival>) -> Self {
        Self { kills: 0, health: survival.map_or(0, |survival| survival.health) }
    }

    pub fn is_alive(self) -> bool {
        self.health > 0
    }
}

impl Survival {
    pub fn lives(self) -> u32 {
        self.defenders.unwrap_or(1)
    }

    /// After a blow on a living defender. Spare damage is lost.
    #[inline(always)]
    pub fn struck(self, Standing { kills, health }: Standing, damage: i64) -> Standing {
        match health > damage {
            true => Standing { kills, health: health - damage },
            false => Standing { kills: kills + 1, health: if kills + 1 < self.lives() { self.health } else { 0 } },
        }
    }

    /// A living defender, after so many attacks' regeneration.
    #[inline(always)]
    pub fn healed(self, standing: Standing, attacks: u32) -> Standing {
        Standing { health: (standing.health + self.regen * i64::from(attacks)).min(self.health), ..standing }
    }

    /// After a whole attack: its damage, and the healing of a survivor.
    pub fn attacked(self, standing: Standing, damage: i64) -> Standing {
        let struck = if standing.is_alive() { self.struck(standing, damage) } else { standing };
        if struck.is_alive() { self.healed(struck, 1) } else { struck }
    }
}
