//! Crawl's EV, from the build and the statuses. It is kept in hundredths, as the game keeps it.

use super::{Attacker, Edition, Kind};
use crate::error::Result;
use crate::input::{Field, FieldType, Fields, Named, Node, Table, Takes, Value, fields, named};
use crate::rules::{Workings, refuse_both};

fields! {
    pub(super) struct Defender {
        /// EV before statuses. Give this, or the build: `dexterity`, `strength` and the fields after them.
        ev: Option<f64> [-1_000..=1_000],
        /// Sets the size factor, and a tengu's or merfolk's bonus.
        species: Species = "human",
        /// All but statue and tree override the species' size.
        form: Form = "none",
        /// The statuses in effect.
        status: Vec<Status>,
    }
}

fields! {
    pub(super) struct Build {
        /// Dexterity; needed without `ev`.
        dexterity: Option<i64> [0..=1_000],
        /// Strength; needed without `ev`.
        strength: Option<i64> [1..=1_000],
        /// Dodging skill.
        dodging: Skill [0..=27] = 0,
        /// Armour skill.
        armour_skill: Skill [0..=27] = 0,
        /// Shields skill.
        shield_skill: Skill [0..=27] = 0,
        /// Body armour.
        armour: Gear<Armour> [0..=100] = 0,
        /// The shield.
        shield: Gear<Shield> [0..=100] = 0,
        /// A barding costs 2 EV.
        barding: bool = false,
        /// EV from rings and artefacts.
        ev_bonus: i64 [-1_000..=1_000] = 0,
        /// The mutation's level.
        repulsion_field: i64 [0..=3] = 0,
        /// The mutation's level.
        gelatinous_body: i64 [0..=3] = 0,
        /// Sacrifices of evasion to Ru, at 5 EV each.
        ru_sacrifices: i64 [0..=3] = 0,
        /// The experience level; a tengu gains 4 EV from level 7.
        level: i64 [1..=27] = 1,
    }
}

/// A name with its size factor.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Species(&'static str, i64);

macro_rules! species {
    ($($size:literal: $($name:ident)*;)*) => { &[$($((stringify!($name), Species(stringify!($name), $size)),)*)*] };
}

impl Named for Species {
    const NAMES: &[(&str, Self)] = species! {
        4: spriggan felid;
        2: kobold;
        -2: troll oni armataur naga;
        0: human barachi coglin deep_elf demigod demonspawn djinni draconian formicid gargoyle gnoll merfolk minotaur
            mountain_dwarf mummy octopode poltergeist revenant tengu vine_stalker other;
    };
}

named! {
    pub(super) enum Form { None = "none", Bat = "bat", Wisp = "wisp", Fungus = "fungus", Pig = "pig",
        Serpent = "serpent", Dragon = "dragon", Statue = "statue", Tree = "tree" }
}

impl Form {
    fn size(self) -> Option<i64> {
        match self {
            Self::Bat | Self::Wisp | Self::Fungus => Some(6),
            Self::Pig => Some(2),
            Self::Serpent => Some(-2),
            Self::Dragon => Some(-4),
            Self::None | Self::Statue | Self::Tree => None,
        }
    }
}

named! {
    pub(super) enum Status { Paralysed = "paralysed" | "paralyzed", Petrified = "petrified", Petrifying = "petrifying",
        Netted = "netted", InWater = "in_water", Vertigo = "vertigo", Constricted = "constricted", Agile = "agile",
        Repulsion = "repulsion", Acrobat = "acrobat", OnStairs = "on_stairs" }
}

named! {
    pub(super) enum Armour { None = "none", Robe = "robe", Leather = "leather", RingMail = "ring_mail",
        ScaleMail = "scale_mail", ChainMail = "chain_mail", Plate = "plate", CrystalPlate = "crystal_plate" }
}

named! {
    pub(super) enum Shield { None = "none", Buckler = "buckler", Kite = "kite", Tower = "tower" }
}

/// A piece by its name, or by its encumbrance rating.
pub(super) enum Gear<T> {
    Named(T),
    Rated(i64),
}

impl Gear<Armour> {
    fn rating(&self) -> i64 {
        match self {
            Self::Named(Armour::None | Armour::Robe) => 0,
            Self::Named(Armour::Leather) => 4,
            Self::Named(Armour::RingMail) => 7,
            Self::Named(Armour::ScaleMail) => 10,
            Self::Named(Armour::ChainMail) => 14,
            Self::Named(Armour::Plate) => 18,
            Self::Named(Armour::CrystalPlate) => 23,
            Self::Rated(rating) => *rating,
        }
    }
}

impl Gear<Shield> {
    fn rating(&self) -> i64 {
        match self {
            Self::Named(Shield::None) => 0,
            Self::Named(Shield::Buckler) => 5,
            Self::Named(Shield::Kite) => 10,
            Self::Named(Shield::Tower) => 15,
            Self::Rated(rating) => *rating,
        }
    }
}

impl<T: Named> FieldType for Gear<T> {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        match node.value.as_number() {
            Some(_) => i64::read(node, field).map(Self::Rated),
            None => T::read(node, field).map(Self::Named),
        }
    }

    fn takes(field: &Field) -> Takes {
        T::takes(field)
    }

    fn describe(field: &Field) -> String {
        format!("an encumbrance rating from 0 to 100, or {}", T::describe(field))
    }

    fn tidy(&self) -> Option<Value> {
        match self {
            Self::Named(name) => name.tidy(),
            Self::Rated(rating) => rating.tidy(),
        }
    }
}

/// A skill level, in tenths.
pub(super) struct Skill(i64);

impl FieldType for Skill {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let tenths = f64::read(node, field)? * 10.0;
        if (tenths - tenths.round()).abs() > 1e-6 {
            return Err(node.mismatch(field.name, &field.describe()));
        }
        Ok(Self(tenths.round() as i64))
    }

    fn takes(field: &Field) -> Takes {
        f64::takes(field)
    }

    fn describe(field: &Field) -> String {
        format!("{}, in tenths", f64::describe(field))
    }

    fn tidy(&self) -> Option<Value> {
        (self.0 as f64 / 10.0).tidy()
    }
}

/// The defender's EV, before what depends on the attacker.
pub(super) struct Ev {
    hundredths: i64,
    size: i64,
    defender: Defender,
    edition: Edition,
}

impl Ev {
    pub fn of(table: &Table, monster: bool, edition: Edition, workings: &mut Workings) -> Result<Self> {
        let defender = Defender::read(table)?;
        let mut fields = Defender::FIELDS.iter().chain(Build::FIELDS).map(|field| field.name);
        if monster && let Some(extra) = fields.find(|name| *name != "ev" && table.has(name)) {
            let error = table.error(extra, format!("`{extra}` does not apply to a monster"));
            return Err(error.help("with `player = true`, the defender takes `ev` alone"));
        }
        refuse_both(table, "ev", Build::FIELDS.iter().map(|field| field.name))?;
        let size = defender.form.size().unwrap_or(defender.species.1);
        let hundredths = match defender.ev {
            Some(ev) => crate::number::significant(ev * 100.0).round() as i64,
            None => from_build(table, defender.species, size, workings)?,
        };
        let mut ev = Self { hundredths, size, defender, edition };
        workings.step(format!("EV before statuses: {}", points(hundredths)));
        ev.hundredths = ev.with_statuses(workings);
        Ok(ev)
    }

    fn has(&self, status: Status) -> bool {
        self.defender.status.contains(&status)
    }

    fn with_statuses(&self, workings: &mut Workings) -> i64 {
        let mut ev = Running { hundredths: self.hundredths, workings };
        let held = self.has(Status::Netted) || self.has(Status::Constricted);
        let swimming = self.defender.species.0 == "merfolk" && self.has(Status::InWater);
        ev.change("statue form", self.defender.form == Form::Statue, |ev| 4 * ev / 5);
        ev.change("netted or petrifying", self.has(Status::Netted) || self.has(Status::Petrifying), |ev| ev / 2);
        ev.change("a merfolk in water", swimming, |ev| ev + (ev / 4).max(200));
        ev.add("vertigo", self.has(Status::Vertigo), -5);
        ev.add("constricted", self.has(Status::Constricted), -10);
        ev.add("agile", self.has(Status::Agile), 5);
        ev.add("acrobat", self.has(Status::Acrobat) && (self.edition == Edition::Wiki || !held), 15);
        ev.hundredths
    }

    /// The whole EV that this attacker meets, and the chance that it is one more.
    pub fn against(&self, attacker: &Attacker, workings: &mut Workings) -> (i64, f64) {
        let mut ev = Running { hundredths: self.hundredths, workings };
        let immobile = self.has(Status::Paralysed) || self.has(Status::Petrified) || self.defender.form == Form::Tree;
        let (melee, helpless) = (attacker.attack == Kind::Melee, 2 + self.size / 2);
        let repelled = self.has(Status::Repulsion) && !melee;
        let rounded = if self.edition == Edition::Wiki {
            ev.add("repulsion", repelled, 15);
            ev.add("unseen attacker", attacker.unseen && melee, -10);
            ev.add("on stairs", self.has(Status::OnStairs) && melee, -5);
            ev.change("immobile", immobile, |ev| ev.min(100 * helpless.max(1)));
            ev.hundredths
        } else {
            ev.change("immobile", immobile, |ev| ev.min(100 * helpless));
            let rounded_first = ev.hundredths;
            ev.add("repulsion", repelled, 15);
            ev.add("unseen attacker", attacker.unseen && attacker.attack != Kind::Beam, -10);
            rounded_first
        };
        ev.workings.derive("ev", points(ev.hundredths));
        (rounded / 100 + (ev.hundredths - rounded) / 100, points((rounded % 100).max(0)))
    }
}

fn from_build(table: &Table, species: Species, size: i64, workings: &mut Workings) -> Result<i64> {
    let build = Build::read(table)?;
    let (Some(dexterity), Some(strength)) = (build.dexterity, build.strength) else {
        return Err(table.place.error("the defender needs `ev`, or both `dexterity` and `strength`"));
    };
    let (armour, shield) = (build.armour.rating(), build.shield.rating());

    let unhindered = (800 + 8 * build.dodging.0 * dexterity) / (20 - size);
    let dodge = match armour - 3 {
        weight if weight >= strength => unhindered * strength / (2 * weight),
        weight if weight > 0 => unhindered - unhindered * weight / (2 * strength),
        _ => unhindered,
    };
    let armour_penalty = 200 * armour * armour * (450 - build.armour_skill.0) / (5 * (strength + 3)) / 450;
    let shield_penalty = 200 * shield * shield * (270 - build.shield_skill.0) / (25 + 5 * strength) / 270;
    let repulsion_field = if build.repulsion_field > 0 { build.repulsion_field + 1 } else { 0 };
    let flight = if species.0 == "tengu" && build.level >= 7 { 4 } else { 0 };
    let permanent = build.ev_bonus + build.gelatinous_body + repulsion_field - 5 * build.ru_sacrifices + flight;

    workings.step(format!("base EV at size factor {size}: {}", 10 + size));
    let mut ev = Running { hundredths: 100 * (10 + size), workings };
    ev.change(&format!("dodge bonus of {}, or {} in this armour", points(unhindered), points(dodge)), true, |ev| {
        ev + dodge
    });
    ev.change("armour penalty", armour > 0, |ev| ev - armour_penalty);
    ev.change("shield penalty", shield > 0, |ev| ev - shield_penalty);
    ev.add("barding", build.barding, -2);
    ev.add("rings, mutations, sacrifices and flight", permanent != 0, permanent);
    Ok(ev.hundredths)
}

/// EV on its way through the modifiers, each of which is recorded.
struct Running<'a> {
    hundredths: i64,
    workings: &'a mut Workings,
}

impl Running<'_> {
    fn change(&mut self, why: &str, applies: bool, to: impl FnOnce(i64) -> i64) {
        if applies {
            let before = self.hundredths;
            self.hundredths = to(before);
            self.workings.step(format!("{why}: {} → {}", points(before), points(self.hundredths)));
        }
    }

    fn add(&mut self, why: &str, applies: bool, points: i64) {
        self.change(why, applies, |ev| ev + 100 * points);
    }
}

fn points(hundredths: i64) -> f64 {
    hundredths as f64 / 100.0
}
