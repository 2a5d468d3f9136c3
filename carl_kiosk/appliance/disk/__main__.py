"""Run by carl-disk@.service, with the UUID of a disk that is plugged in, or with `none`."""

import pwd
import sys
from pathlib import Path

from carl_kiosk.appliance.disk import mounting, survey

if __name__ == "__main__":
    (wanted,) = sys.argv[1:]
    if wanted == "none":
        mounting.detach(Path("/"))
    elif disk := next((each for each in survey.disks() if each.uuid and each.uuid == wanted), None):
        mounting.attach(disk, pwd.getpwnam("carl"), Path("/"))
    else:
        sys.exit("That is no USB disk that Carl may use.")
