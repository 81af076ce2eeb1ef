"""Resolves the git refs and ranges that users type to commit ids."""

from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.wording import quoted
from mindnet.sources.git.process import Git

FETCH_ALL = 'git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"'


class Commit(NamedTuple):
    # As the user named it.
    ref: str
    # None for HEAD before the first commit.
    id: str | None


def commit_named(git: Git, ref: str) -> Commit:
    """Resolves a ref to a commit. `a...b` is the merge base of the two, and either may be left out for HEAD."""
    first, dots, second = _split(ref)
    if not dots:
        return Commit(ref, None if ref in ("HEAD", "@") and _is_unborn(git) else _id_of(git, ref))
    if dots == "..":
        raise MindnetError(
            f"{quoted(ref)} is a range. Name one commit, or {quoted(f'{first}...{second}')} for the merge base."
        )
    first, second = first or "HEAD", second or "HEAD"
    if base := git.answer("merge-base", _id_of(git, first), _id_of(git, second)):
        return Commit(ref, base)
    raise MindnetError(f"{quoted(first)} and {quoted(second)} have no commit in common.{_if_shallow(git)}")


def ends_of(ref: str) -> tuple[str, str | None]:
    """Splits a range as `git diff` does into its start and its end, which is None if the range names none."""
    first, dots, second = _split(ref)
    return (first or "HEAD") if dots == ".." else ref, second or None


def _split(ref: str) -> tuple[str, str, str]:
    if ref.startswith(":/") or "^{/" in ref:  # A search in commit messages, where dots are a pattern.
        return ref, "", ""
    return ref.partition("..." if "..." in ref else "..")


def _id_of(git: Git, ref: str) -> str:
    if ref.startswith("-"):
        raise MindnetError(f"{quoted(ref)} looks like an option, and no git ref begins with a dash.")
    if not ref:
        raise MindnetError("The git ref is empty. If a variable should hold it, that one is not set.")
    if (found := _object(git, ref)) is None:
        remote = f"origin/{ref}"
        hint = f" Did you mean {quoted(remote)}?" if _object(git, remote) else _if_shallow(git)
        raise MindnetError(f"git knows no commit {quoted(ref)}.{hint}")
    if (commit := _object(git, f"{found}^{{commit}}")) is None:
        raise MindnetError(f"{quoted(ref)} is no commit that this repository holds.{_if_shallow(git)}")
    return commit


def _object(git: Git, name: str) -> str | None:
    found = None if "\0" in name else git.answer("rev-parse", "--verify", "--quiet", name)
    # For `^main`, git answers with a caret too.
    return found if found and found.isalnum() else None


def _is_unborn(git: Git) -> bool:
    return _object(git, "HEAD") is None and git.answer("symbolic-ref", "--quiet", "HEAD") is not None


def _if_shallow(git: Git) -> str:
    if git.line("rev-parse", "--is-shallow-repository") != "true":
        return ""
    return (
        f" This clone is shallow. Fetch the rest with: {FETCH_ALL}\n"
        "In CI, set fetch-depth: 0 for actions/checkout, or GIT_DEPTH: 0 on GitLab."
    )
