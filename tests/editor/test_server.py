import asyncio
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from lsprotocol import types as lsp
from pygls.uris import to_fs_path

pytestmark = pytest.mark.asyncio(loop_scope="module")

STUDY = '''
import learning

type Event[X] = X -> Bool

def gap(δ: Real, ε: Real): Real =
    """How far δ lies above ε."""
    δ - ε

lemma gap_flips(δ: Real, ε: Real):
    """Swapping its ends negates a gap."""
    show gap(δ, ε) == -gap(ε, δ)

theorem grows(x: Real, y: Real):
    assume y >= 0
    show exp(x + y) >= exp(x)
    proof:
        have larger: x + y >= x
        use exp_increasing(x, x + y), larger

def last[X](D: Dist[X], s: Seq[X]): Real = coverage(D, s)
'''
# Its search takes minutes.
SLOW = """
conjecture slow[X](P: Dist[X], Q: Dist[X], n: Nat):
    show sum(abs(P(x) ** n * P(y) - Q(x) ** n * Q(y)) for x in X for y in X) <= (n + 1) * sum(
        abs(P(x) - Q(x)) for x in X)
    scope X <= 400, n <= 100000
"""
QUICK = "\ntheorem quick(x: Real):\n    show x + 1 > x\n"


async def eventually(condition):
    async with asyncio.timeout(60):
        while not (found := condition()):
            await asyncio.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def slow_worker(editor):
    """The worker that goes on running once `quick` is proved."""
    buffer = editor.open(QUICK + SLOW)
    await buffer.until(lambda found: buffer.codes(found)["quick"] == "proved")
    before = {it: it.cpu_times().user for it in editor.server.children()}
    busy = await eventually(lambda: [it for it, used in before.items() if it.cpu_times().user > used + 0.3])
    return buffer, busy[0]


async def test_each_mistake_is_at_its_span_and_the_rest_is_verified(editor):
    buffer = editor.open("""
        def broken(𝛿: Real, ε: Real): Real = 𝛿 * 𝛿 + ε + nope

        theorem unparsed(x: Real):
            show x ^ 2 >= 0

        theorem dependent:
            show broken(1, 2) > 0

        theorem fine(x: Real):
            show x * x >= 0
    """)
    found = await buffer.settled()
    assert buffer.codes(found) == {
        "nope": "mistake",
        "^": "mistake",
        "dependent": "skipped",
        "fine": "proved",
    }
    assert "hint: write a power with `**`" in found[1].message


async def test_a_refuted_statement_shows_its_counterexample(editor):
    buffer = editor.open(
        "conjecture small(n: Nat):\n    show n < 3\n\nnontheorem odd(n: Nat):\n    show n > 0\n"
    )
    wrong, expected = await buffer.settled()
    assert (wrong.severity, expected.severity) == (lsp.DiagnosticSeverity.Error, lsp.DiagnosticSeverity.Hint)
    assert wrong.message.startswith("refuted") and "n = 3" in wrong.message


async def test_a_failing_step_shows_its_goal_and_moves_with_its_statement(editor):
    buffer = editor.open("theorem t(x: Real):\n    show x + 1 > x\n    proof:\n        have x > 0\n")
    _, step = await buffer.settled()
    assert buffer.at(step.range) == "have x > 0" and "goal: x > 0" in step.message
    _, moved = await buffer.write("# A comment\n\n" + buffer.text).until()  # at once, with no new work
    assert (buffer.at(moved.range), moved.message) == ("have x > 0", step.message)


async def test_no_verdict_outlives_what_it_rests_on(editor):
    text = """def grown(n: Nat): Int = 0 if n <= 0 else grown(n - 1) + 2

lemma closed(n: Nat):
    show grown(n) == 2 * n
    proof:
        induct n
"""
    base = editor.open(text, "base.nfl")
    user = editor.open("""
        import base

        theorem t(n: Nat):
            show grown(n) >= 0
            proof:
                use closed(n)
    """)
    assert user.codes(await user.settled()) == {"t": "proved"}

    base.replace("induct n", "have n > 0")
    await user.until(lambda found: user.codes(found) == {"t": "conditional"})
    base.replace("+ 2", "- 2")
    await user.until(lambda found: user.codes(found)["t"] == "refuted")
    base.replace("- 2", "- two")
    found = await user.until(lambda found: user.codes(found) == {"base": "mistake", "t": "skipped"})
    assert found[0].message.startswith("base.nfl:1: unknown name `two`")

    (editor.folder / "base.nfl").write_text(text)
    editor.buffers.pop(0).close()
    await user.until(lambda found: user.codes(found) == {"t": "proved"})
    assert not editor.client.published[base.uri].diagnostics


async def test_buffers_that_import_each_other(editor):
    first, second = editor.open("import b\n"), editor.open("import a\n", "b.nfl")
    for buffer in (first, second):
        await buffer.until(lambda found: found and "an import cycle" in found[0].message)
    second.write("")
    await first.until(lambda found: not found)


async def test_a_new_file_may_hide_the_librarys(editor):
    buffer = editor.open("import learning\n\ndef u: Dist[Bool] = uniform\n")
    assert await buffer.until() == []
    (editor.folder / "learning.nfl").write_text("")
    event = lsp.FileEvent((editor.folder / "learning.nfl").as_uri(), lsp.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
    await buffer.until(lambda found: buffer.codes(found) == {"uniform": "mistake"})


async def test_hover(editor):
    buffer = editor.open(STUDY)
    assert "ε: Real" in await buffer.hover("δ - |ε")
    about = await buffer.hover("show g|ap(")
    assert "gap: Real * Real -> Real" in about and "How far δ lies above ε." in about
    assert "Swapping its ends" in await buffer.hover("lemma gap|_flips")
    assert "type Event[X] = X -> Bool" in await buffer.hover("type |Event")
    assert "vocabulary of learning theory" in await buffer.hover("import lear|ning")
    at_step = await buffer.hover("use exp_|increasing")
    assert "show exp(x) <= exp(y) iff x <= y" in at_step
    assert "goal: exp(x + y) >= exp(x)" in at_step and "larger: x + y >= x" in at_step
    assert await buffer.hover("learning\n|\n") is None


async def test_go_to_definition(editor):
    buffer = editor.open(STUDY)
    for use, binder in [
        ("-gap(|ε", "gap_flips(δ: Real, |ε"),
        ("), larger|", "have |larger"),
        ("-|gap", "def |gap"),
    ]:
        found = await buffer.definition(use)
        assert (found.uri, found.range.start) == (buffer.uri, buffer.position(binder))
    for use, name in [("use exp_|increasing", "lemma exp_increasing"), ("= cov|erage", "def coverage")]:
        found = await buffer.definition(use)
        line = Path(to_fs_path(found.uri)).read_text(encoding="utf-8").split("\n")[found.range.start.line]
        assert line[: found.range.end.character] == name
    assert await buffer.definition("show |exp") is None


async def test_completion_in_lines_that_do_not_parse(editor):
    buffer = editor.open(STUDY).replace(
        "use exp_increasing(x, x + y), larger", "use exp_add(x, y), ga\n        have ("
    )
    lemmas = await buffer.completions("y), ga|")
    assert {"gap_flips", "exp_increasing", "exp_add", "larger"} <= lemmas.keys()
    assert lemmas.keys().isdisjoint({"gap", "grows", "sqrt"})
    assert "Swapping its ends" in lemmas["gap_flips"].documentation
    assert (await buffer.completions("use |")).keys() == lemmas.keys()
    for place in ("have (|", "exp_add(x, |"):
        values = await buffer.completions(place)
        assert {"gap", "coverage", "sqrt", "x", "y", "Event"} <= values.keys()
        assert values.keys().isdisjoint({"gap_flips", "last", "δ"})
    assert "learning" in await buffer.completions("import lea|")
    assert await buffer.completions("Swapping |") == {}


async def test_outline(editor):
    buffer = editor.open(STUDY)
    symbols = await editor.client.text_document_document_symbol_async(lsp.DocumentSymbolParams(buffer.id))
    assert [f"{it.detail} {buffer.at(it.selection_range)}" for it in symbols] == [
        *("type Event", "def gap", "lemma gap_flips", "theorem grows", "def last")
    ]
    assert buffer.at(symbols[3].range).endswith("larger")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("def f(𝛿: Real): Real = 𝛿 + sqrtt(𝛿)", "def f(𝛿: Real): Real = 𝛿 + sqrt(𝛿)"),
        ("def f(x: Real): Real = x^2", "def f(x: Real): Real = x**2"),
        ("def f(x: Real): Real = 2x", "def f(x: Real): Real = 2 * x"),
        ("def f(a: Bool): Bool = a&&a", "def f(a: Bool): Bool = a and a"),
        ("def f(a: Bool): Bool = a => a", "def f(a: Bool): Bool = a implies a"),
        ("def f(x: Real): Real = abs(x]", "def f(x: Real): Real = abs(x)"),
        ("def f: Real = 1\u200b", "def f: Real = 1"),
        ("axiom t(x: Int)\n    show x = x", "axiom t(x: Int):\n    show x == x"),
        (
            '"""Mine."""\r\n\r\n# Why.\r\ndef u: Dist[Bool] = uniform',
            '"""Mine."""\r\n\r\nimport learning\r\n\r\n# Why.\r\ndef u: Dist[Bool] = uniform',
        ),
    ],
)
async def test_a_hint_is_applied(editor, wrong, right):
    buffer = editor.open(wrong)
    while errors := [it for it in await buffer.until() if it.code == "mistake"]:
        (action,) = await buffer.actions(errors[0].range)
        buffer.apply(action)
    assert buffer.text == right


@pytest.mark.parametrize("body", ["ln x", "|x|", "√x"])
async def test_a_hint_that_is_no_replacement_is_not_offered(editor, body):
    buffer = editor.open(f"def f(x: Real): Real = {body}")
    (error,) = await buffer.until()
    assert "hint:" in error.message and not await buffer.actions(error.range)


async def test_the_proof_that_was_found_is_inserted(editor):
    text = "theorem t[X](D: Dist[X]):\n  show E(D(x) for x ~ D) * card(X) >= 1  # collisions\n"
    buffer = editor.open(text + QUICK)
    verdict, _ = await buffer.settled()
    (action,) = await buffer.actions(verdict.range)
    assert buffer.codes(await buffer.apply(action).settled()) == {"t": "proved", "quick": "proved"}
    assert buffer.text.startswith(text + "  proof:\n") and not await buffer.actions(verdict.range)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\0\x0c\u2028theorem \ud83d\r\r\n\ufeff",
        '"""never closed\ntheorem t:\n',
        "def f: Real = " + "(" * 5000,
        "def f: Real = " + "1 + " * 400 + "1",
        "theorem t:\n    show 1 +\n    proof:\n        use",
        "#" * 4_000_001,
    ],
    ids=range(7),
)
async def test_any_text_is_survived(editor, text):
    buffer = editor.open(text, uri="untitled:Untitled-1")
    editor.client.published.pop(buffer.uri, None)
    found = await buffer.settled()
    assert not any("internal error" in it.message for it in found)
    for position in (lsp.Position(0, 0), lsp.Position(0, 17), lsp.Position(3, 11), lsp.Position(99, 99)):
        await editor.client.text_document_hover_async(lsp.HoverParams(buffer.id, position))
        await editor.client.text_document_completion_async(lsp.CompletionParams(buffer.id, position))
        await buffer.actions(lsp.Range(position, position))
    assert buffer.codes(await buffer.write(QUICK).settled()) == {"quick": "proved"}


async def test_an_edit_stops_the_work_that_it_outdates_and_no_other(editor):
    buffer, worker = await slow_worker(editor)
    buffer.replace("x + 1 > x", "x + 1 < x")
    await buffer.until(lambda found: buffer.codes(found) == {"quick": "refuted", "slow": "verifying"})
    assert is_alive(worker)
    buffer.replace("conjecture slow", "conjecture slow slow")
    await eventually(lambda: not is_alive(worker))


async def test_a_dead_worker_is_reported_and_saving_tries_again(editor):
    buffer = editor.open(SLOW)

    def is_lost(found):
        for worker in editor.server.children():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        return found[0].code == "unknown"

    (verdict,) = await buffer.until(is_lost)
    assert "killed by signal" in verdict.message
    editor.client.text_document_did_save(lsp.DidSaveTextDocumentParams(buffer.id))
    await buffer.until(lambda found: found[0].code == "verifying")
    assert buffer.codes(await buffer.write(QUICK.replace("+ 1", "+ 7")).settled()) == {"quick": "proved"}


@pytest.mark.parametrize("end", ["exit", "closed input", "killed"])
async def test_nothing_is_left_running(own_editor, end):
    await own_editor.open(SLOW).until()
    workers = await eventually(own_editor.server.children)
    if end == "exit":
        await own_editor.client.shutdown_session()
    elif end == "killed":
        own_editor.server.kill()
    else:
        own_editor.client._server.stdin.close()
    await eventually(lambda: not any(map(is_alive, [own_editor.server, *workers])))
