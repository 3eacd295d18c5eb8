"""A user's program, with each name that the manual shows. It leaves what it finds in `found`."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

import tohit


def attack(attacker, defender, dice):
    bonus = attacker["Sp. Atk"] if "Sp. Atk" in attacker else attacker.bonus
    if dice.roll("d20") + bonus < defender.armour:
        return "miss"
    dice.deal("2d6")
    return "hit"


def finisher(attacker, defender, dice):
    if dice.memory.pop("missed", False) or dice.health_left() == 1:
        return "hit"
    if dice.chance(0.5) and dice.at_least("d100", 51) and dice.pool(2, "d2")[0] == 2:
        return "hit"
    dice.memory["missed"] = True
    return "miss"


monsters = pl.DataFrame({"name": ["goblin", "ogre"], "armour": [15, 11]})
hunt = {"matchup": [{"rules": attack, "attacker": {"bonus": 5}, "sweep": {"defender": monsters}}]}
finish = {"attacks": 2, "matchup": [{"rules": finisher, "attacker": {"damage": 1}, "defender": {"health": 9}}]}
quarter = {
    "fights": 100,
    "attacks": 4,
    "matchup": [{"rules": "flat", "attacker": {"hit_chance": 0.25}, "expect": ["hit_rate >= 50%"]}],
    "table": [{"file": "rates", "rows": "luck", "value": "hit_rate"}],
}
ranger = {"matchup": [{"rules": "poe", "attacker": {"accuracy": 253}, "defender": {"evasion": 20_000}}]}
aiming = {
    "matchup": [{"rules": attack, "attacker": {"bonus": 0}, "defender": {"armour": 15}, "expect": ["hit_rate >= 50%"]}]
}

results = tohit.run(quarter, quiet=True)
results.chart("streak-chance").save("streaks.pdf")
results.write("out", formats=["parquet", "html"])
with ThreadPoolExecutor(2) as executor:
    hunted = tohit.run(hunt, fights=100, executor=executor, threads=1)
solved = tohit.solve(aiming, {"attacker.bonus": (0, 9)}, "hit_rate >= 50%")
tuned = tohit.tune(aiming, "attacker.bonus=0..9")
changed = tohit.diff(results, {**quarter, "attacks": 5})
fitted = tohit.fit([True, False, False, False] * 10, chance=0.25, luck="independent,entropy")
try:
    tohit.run(ranger, set={"defender.evasion": "lots"})
    refusal = None
except tohit.InputError as error:
    refusal = error

found = {
    "hit rates": hunted.summary["hit_rate_exact"].to_list(),
    "mean damage": hunted.summary["mean_damage_exact"].to_list(),
    "with memory": tohit.run(finish, engine="exact").figure("hit_rate"),
    "miss streak": tohit.run(quarter, engine="exact").figure("miss_streak_chance(4)"),
    "table rows": results.tables["rates"].height,
    "missed targets": len(results.missed_targets),
    "has charts and findings": bool(results.charts and results.findings) and results.notes is not None,
    "attacks sampled": tohit.sample(quarter).height,
    "solved": [solved.met, solved.table.height],
    "tuned": [tuned.met, tuned.table.height, tohit.run(aiming, engine="exact", set=tuned.set).figure("hit_rate")],
    "differs": [changed.is_empty, changed.changes.height > 0, tohit.diff("out", results).is_empty],
    "lucks fitted": [fitted.fit.height, fitted.surprise.height > 0, bool(fitted.findings)],
    "tally fitted": tohit.fit(tally="178/200", chance="90%").fit.height > 0,
    "explained": "25" in tohit.explain(quarter),
    "refused": isinstance(refusal, ValueError) and issubclass(tohit.Notice, Warning),
}
