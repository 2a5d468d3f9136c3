"""The on-device models: downloading, converting and running them."""

import os

# By default OpenMP's threads spin while they wait, which on a busy machine uses up Carl's share of
# it. OpenMP reads this once, as CTranslate2 is imported, and only this package imports that.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
