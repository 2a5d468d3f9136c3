"""The device as a provider. Its engines share their models, so `LocalEngines` builds them."""

from carl_kiosk.providers.provider import Provider

LOCAL = Provider(name="local", label="Carl, on the device", service="Carl", is_on_device=True)
