import importlib.metadata
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import Command, quarter, scenario

import tohit


def test_the_command_is_installed(command: Command) -> None:
    script = Path(sysconfig.get_path("scripts"), "tohit")
    assert subprocess.check_output([script, "--version"], text=True) == f"tohit {tohit.__version__}\n"
    assert importlib.metadata.version("tohit") == tohit.__version__
    assert command("try", "flat", "attacker.hit_chance=2500%").returncode == 2


def test_importing_loads_no_other_package() -> None:
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, tohit; print(*sys.modules)"], text=True)
    assert "tohit._native" in loaded.split()
    assert not {"polars", "numpy"} & set(loaded.split())


def test_explain_is_the_commands_text(project: Path, command: Command) -> None:
    path = project / "scenarios/entropy.toml"
    printed = command("explain", path, "--case=2", "--attacks=8").stdout
    assert repr(tohit.explain(path, case=2, attacks=8)).strip() == printed.strip()
    with pytest.raises(tohit.InputError, match="there is no case 3"):
        tohit.explain(path, case=3)


def test_sample_gives_the_commands_rows(project: Path, command: Command) -> None:
    path = project / "scenarios/entropy.toml"
    # More rows than one batch holds.
    command("sample", path, "--fights=1500", "--case=2", "--out=attacks.parquet")
    assert_frame_equal(tohit.sample(path, fights=1500, case=2), pl.read_parquet("attacks.parquet"))
    assert tohit.sample(quarter(luck="entropy"), attacks=8)["landed"].sum() == 200
    with pytest.raises(tohit.InputError, match="a limit of 50,000,000 attacks"):
        tohit.sample(path, fights=1e9)
    with pytest.raises(tohit.InputError, match="unknown keyword `engine`"):
        tohit.sample(path, engine="exact")


def test_solve_needs_no_value_for_its_key() -> None:
    answers = tohit.solve(scenario(attacker={"damage": 10}), {"attacker.hit_chance": (0, 1)}, "mean_damage >= 4")
    assert answers.met
    assert answers.table["attacker.hit_chance"].to_list() == [0.4]
    assert "40%" in repr(answers)
    assert not tohit.solve(quarter(), "attacker.damage=1..3", "mean_damage >= 4").met


def test_tune_gives_what_to_set_and_writes_it() -> None:
    def attack(attacker: tohit.Stats, defender: tohit.Stats, dice: tohit.Dice) -> str:
        return "hit" if dice.roll("d20") <= attacker.skill else "miss"

    given = scenario(attack, attacker={"skill": 5}, expect="hit_rate >= 49%")
    tuning = tohit.tune(given, {"attacker.skill": (1, 20)})
    assert (tuning.met, tuning.table.rows()) == (True, [("attacker.skill", "5", "10")])
    assert tohit.run(given, set=tuning.set).missed_targets == []
    assert "misses hit_rate >= 49%" in repr(tohit.tune(given, "attacker.skill=1..6"))

    text = "[[matchup]]\nrules = 'flat'\nattacker = { hit_chance = 1, damage = 3 }\nexpect = 'mean_damage >= 7'\n"
    Path("s.toml").write_text(text)
    tohit.tune("s.toml", "attacker.damage=1..9", write=True)
    assert Path("s.toml").read_text() == text.replace("= 3", "= 7")


def test_diff_takes_scenarios_results_and_folders() -> None:
    before = tohit.run(quarter(), out="before", format="csv")
    assert tohit.diff("before", before).is_empty
    for old in [quarter(), before, "before"]:
        moved = tohit.diff(old, quarter(), set={"attacker.hit_chance": "50%"}, show="hit_rate,crit_rate")
        assert moved.changes.select("metric", "old", "new").rows() == [("hit_rate", 0.25, 0.5)]
    assert "1 figure changed" in repr(moved)
    assert Path("moved/diff.csv") in moved.write("moved")
    with pytest.raises(tohit.InputError, match="finished results cannot be changed by set"):
        tohit.diff(quarter(), before, set={"attacker.hit_chance": "50%"})


def test_fit_gives_the_commands_tables(project: Path, command: Command) -> None:
    path = project / "scenarios/shots.txt"
    command("fit", path, "--chance=70%", "--luck=independent,prd", "--out=fit", "--format=parquet")
    fit = tohit.fit(path, chance=0.7, luck=["independent", "prd"])
    for table in tohit._native.Fit.TABLES:
        assert_frame_equal(getattr(fit, table), pl.read_parquet(f"fit/{table}.parquet"))
    assert fit.findings[0].startswith("The best fit is independent rolls")
    assert not fit.fits_badly


def test_fit_takes_booleans_a_sample_and_a_tally() -> None:
    attacks, lucks = tohit.sample(quarter(luck="entropy"), fights=1, attacks=40), ["independent", "entropy"]
    landed = attacks["landed"]
    for log in [attacks, landed, landed.to_list(), np.array(landed, int)]:
        table = tohit.fit(log, chance=None if log is attacks else 0.25, luck=lucks).fit
        assert table.filter(luck="entropy")["weight"].item() > 0.999
    assert tohit.fit(tally="50/200", chance=0.9, luck="independent").fits_badly
    with pytest.raises(tohit.InputError, match="attack 2 is None"):
        tohit.fit([True, None])
