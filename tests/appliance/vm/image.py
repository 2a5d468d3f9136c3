"""Carl's image, made from this checkout by `./setup.sh image`."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.config.paths import cache_dir
from tests.appliance.vm.base import base_system, run
from tests.rigs import kiwix
from tests.rigs.web import Site

CHECKOUT = Path(__file__).parents[3]
#: Where the machine sees the source, if a test mounts it.
SOURCE = "/srv/carl"


@dataclass(frozen=True)
class Image:
    folder: Path

    @property
    def base(self):
        return base_system(self.folder)

    @property
    def card(self):
        """Not compressed, which would take longer than all the rest of the build."""
        return self.folder / "carl.img"

    @property
    def source(self):
        """The git repository that the image was built from, and looks to for updates."""
        return self.folder / "source"

    def publish(self, news, additions):
        """A commit on top of the image's own, which adds to the ends of some files."""
        self._git("reset", "--quiet", "--hard", "image")
        for name, text in {"CHANGELOG.md": f"\n- {news}", **additions}.items():
            with (self.source / name).open("a") as file:
                print(text, file=file)
        self._commit(news)

    def build(self):
        """Its output goes to stdout."""
        self.card.unlink(missing_ok=True)
        self._copy_checkout()
        with Site() as site:
            kiwix.publish(site, kiwix.small_wikipedia(self.folder).read_bytes())
            variables = {
                "BUILDERS_CACHE": str(cache_dir()),
                "WIKIPEDIA": "top-leads",
                "CARL_KIWIX_CATALOGUE_URL": site.url,
                "GEMINI_API_KEY": "the-builders-own",
            }
            image = ("image", self.base / "base.img.xz", self.card, f"--source={SOURCE}")
            run(self.source / "setup.sh", *image, env=os.environ | variables)
        run("sha256sum", "--check", f"{self.card}.sha256", cwd=self.folder)

    def _copy_checkout(self):
        """As git sees it, so with work in progress and without the developer's keys or .venv."""
        shutil.rmtree(self.source, ignore_errors=True)
        listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        names = subprocess.check_output(
            ["git", "-c", f"safe.directory={CHECKOUT}", *listing], cwd=CHECKOUT, text=True
        )
        for name in names.split("\0"):
            if (CHECKOUT / name).is_file():
                (self.source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, self.source / name)
        self._git("init", "--quiet")
        self._commit("As the image has it")
        self._git("tag", "image")

    def _commit(self, message):
        self._git("add", "--all")
        self._git("commit", "--quiet", "--message", message)
        # Here, it takes a moment.
        self._git("repack", "-adq")

    def _git(self, *arguments):
        author = ("-c", "user.name=Carl", "-c", "user.email=carl@localhost")
        run("git", *author, "-c", "commit.gpgSign=false", *arguments, cwd=self.source)
