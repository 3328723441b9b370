"""symnfl installs outside the checkout, with its library inside, and runs there."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def call(*command, **settings):
    run = subprocess.run(command, capture_output=True, text=True, **settings)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.fixture
def project(tmp_path):
    """A copy of the working tree, so that uncommitted changes are tested too."""
    for name in ("symnfl", "theorems"):
        shutil.copytree(
            ROOT / name, tmp_path / "project" / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "project")
    return tmp_path / "project"


def as_wheel(project):
    """By way of the source archive, as a release is."""
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", project.parent, project)
    (wheel,) = project.parent.glob("*.whl")
    theorems = {f"symnfl/theorems/{file.name}" for file in (ROOT / "theorems").glob("*.nfl")}
    records = {f"symnfl/theorems/records/{file.name}" for file in (ROOT / "theorems/records").iterdir()}
    assert theorems | records <= set(zipfile.ZipFile(wheel).namelist())
    return wheel


def as_git_url(project):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git = (
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    )
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        call(*git, *arguments, cwd=project)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_it_installs_and_verifies_outside_the_checkout(project, package):
    home = project.parent / "installed"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    call(sys.executable, "-m", "pip", "install", *offline, "--target", home, package(project))
    shutil.rmtree(project)
    names = ("--only", "aga_half", "--only", "egp_zero_needs_mirror")
    environment = os.environ | {"PYTHONPATH": str(home)}
    printed = call(home / "bin" / "symnfl", "verify", *names, "--json", cwd=home.parent, env=environment)
    results = json.loads(printed)["results"]
    assert {result["name"]: result["status"] for result in results} == {
        "aga_half": "proved",
        "egp_zero_needs_mirror": "refuted",
    }
    assert all(Path(result["file"]).is_relative_to(home.resolve()) for result in results)
    assert "--nfl" in call(sys.executable, "-m", "pytest", "--help", cwd=home.parent, env=environment)
