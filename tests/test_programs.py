import programs
import pytest


def test_a_program_that_cannot_be_installed_fails_the_test(tmp_path, monkeypatch):
    async def offline(*_):
        raise OSError("no route to the channel")

    monkeypatch.setattr(programs, "allowed", True)
    monkeypatch.setattr(programs, "_FOLDER", tmp_path)
    monkeypatch.setattr(programs, "_download", offline)
    with pytest.raises(pytest.fail.Exception, match=r"mosquitto .* could not be installed .* no route to the channel"):
        programs.program("mosquitto")


def test_a_test_that_runs_a_program_must_be_marked():
    with pytest.raises(pytest.fail.Exception, match=r"pytest\.mark\.conda"):
        programs.program("jq")
