"""A vault in a real git repository."""

import os
import re
import subprocess

from support import Folder


def isolate_git(monkeypatch, tmp_path):
    """From the settings of whoever runs the tests, and from a repository around them."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    settings = tmp_path / "gitconfig"
    settings.write_text(
        "[user]\nname = A\nemail = a@example.org\n[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n[uploadpack]\nallowFilter = true\n[gc]\nauto = 0\n'
        # Each commit would start one more process, and each new repository would copy the sample hooks.
        "[maintenance]\nauto = false\n[init]\ntemplateDir =\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))


class Repo(Folder):
    @classmethod
    def new(cls, path, *options):
        repo = cls(path)
        repo.git("init", *options)
        return repo

    def attempt(self, *arguments, feed=None):
        return subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, text=True, input=feed or "")

    def git(self, *arguments, feed=None):
        done = self.attempt(*arguments, feed=feed)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None):
        self.write(files or {}).git("add", "-A")
        summary = self.git("-c", "core.abbrev=no", "commit", "--allow-empty", "-m", "Change")
        return re.search(r" ([0-9a-f]+)\] Change", summary)[1]

    def clone(self, name, *options):
        self.git("clone", *options, self.path.as_uri(), str(self.path.with_name(name)))
        return Repo(self.path.with_name(name))

    def inside(self, folder):
        return Repo(self.path / folder)

    def move(self, old, new):
        """Without telling git."""
        os.renames(self.path / old, self.path / new)

    def link(self, name, target):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).symlink_to(target)

    def state(self):
        """Changes with any write, and with a lock that came and went."""
        return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in (self.path, *self.path.rglob("*"))}
