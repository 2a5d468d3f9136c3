"""Train the spotter's classifier: `python -m training.spotting DATA`."""

import argparse
from pathlib import Path

from carl_kiosk.spot.local.classifier import WEIGHTS
from training.spotting.examples import examples
from training.spotting.fitting import fit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with claims/, questions/ and talk/")
    found = list(examples(parser.parse_args().data))
    fit(found).save()
    public = sum(example.public for example in found)
    print(f"Wrote {WEIGHTS} from {public} public clauses and {len(found) - public} private ones.")


if __name__ == "__main__":
    main()
