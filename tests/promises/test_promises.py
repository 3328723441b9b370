"""Programs written against commit 60b747f keep working, and the files stored with it open whole."""

import json
from pathlib import Path

import pytest

from tests.promises import record

RELEASE = json.loads(Path(__file__).with_name("release.json").read_text(encoding="utf-8"))


def test_every_flag_takes_what_it_took():
    flags = record.flags()
    for name, old in RELEASE["flags"].items():
        new = flags[name]
        assert new["takes a value"] == old["takes a value"], name
        assert new["repeats"] >= old["repeats"] and new["required"] <= old["required"], name
    commands = {name.split()[0] for name in RELEASE["flags"]}
    added = flags.keys() - RELEASE["flags"].keys()
    assert [name for name in added if flags[name]["required"] and name.split()[0] in commands] == []


@pytest.mark.parametrize("command_line", RELEASE["outcomes"])
def test_exit_statuses_and_json_keys_are_kept(command_line):
    if "--cross-check" in command_line:
        pytest.importorskip("cvc5")
    old, new = RELEASE["outcomes"][command_line], record.outcome(command_line)
    assert new["status"] == old["status"]
    assert set(old["keys"]) - set(new["keys"]) == set()


def test_the_api_takes_every_call_that_it_took():
    pytest.importorskip("cvc5")
    api = record.api()
    assert RELEASE["api"].keys() - api.keys() == set()
    for name, old in RELEASE["api"].items():
        if old is not None:
            positional = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
            assert api[name][: len(positional)] == positional, name
            assert [parameter for parameter in old if parameter not in api[name]] == [], name
            assert [new for new in api[name] if new not in old and new[2] is True] == [], name


@pytest.mark.parametrize("module", RELEASE["library"])
def test_a_bundled_module_keeps_its_names(module):
    assert RELEASE["library"][module].items() - record.bundled_names(module).items() == set()


@pytest.mark.parametrize("folder", RELEASE["verdicts"])
def test_stored_proofs_and_counterexamples_keep_their_verdicts(folder):
    assert record.verdicts(folder) == RELEASE["verdicts"][folder]


@pytest.mark.parametrize("name", RELEASE["priors"])
def test_a_stored_prior_is_read_alike(name):
    assert record.prior(name) == RELEASE["priors"][name]
