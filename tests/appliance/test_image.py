"""What `setup.sh image` refuses. vm/ builds and boots a real one."""

import lzma

import pytest

from tests.rigs.installer import Box


@pytest.mark.parametrize(
    ("names", "variables", "reason"),
    [
        ([], {}, "Name the base"),
        (["gone.img.xz"], {}, "There is no file"),
        (["base.img.xz", "base.img.xz"], {}, "a name of its own"),
        (["base.img.xz"], {"WIKIPEDIA": "auto"}, "name an edition"),
        (["base.img.xz"], {"UNPRIVILEGED": "1"}, "needs root"),
        (["half.img.xz"], {}, "could not be unpacked"),
        (["base.img.xz"], {}, "is not like Raspberry Pi OS"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(tmp_path, names, variables, reason):
    box, packed = Box(tmp_path), lzma.compress(bytes(1 << 20), preset=0)
    (box / "base.img.xz").write_bytes(packed)
    (box / "half.img.xz").write_bytes(packed[: len(packed) // 2])

    done = box.run("image", *(str(box / name) for name in names), **variables)

    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr
    assert (box / "base.img.xz").read_bytes() == packed
    assert not list(tmp_path.glob("checkout/dist/*"))
