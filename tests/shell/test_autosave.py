from pathlib import Path


def test_a_session_that_is_locked_for_a_moment_is_written_afterwards(start, qtbot, monkeypatch, tmp_path):
    program, replace, refusals = start(), Path.replace, [PermissionError(13, "Access is denied")]

    def replace_unless_locked(draft, target):
        if target.name == "session.json" and refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    program.controller.edit({"prior_pos": 0.3125})
    qtbot.waitUntil(
        lambda: "0.3125" in "".join(p.read_text() for p in tmp_path.glob("settings/*/session.json"))
    )
    assert not refusals
