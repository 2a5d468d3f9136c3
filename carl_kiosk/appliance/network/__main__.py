"""What carl-country@.service runs as root: the country is saved as one in carl.txt is."""

import sys
from pathlib import Path

from carl_kiosk.appliance.boot.note import Note
from carl_kiosk.appliance.boot.wifi import set_up_wifi
from carl_kiosk.appliance.network.whereabouts import checked_country

if __name__ == "__main__":
    set_up_wifi(Note(country=checked_country(sys.argv[1])), Path("/"))
