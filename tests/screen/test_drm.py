from carl_kiosk.screen.drm import Connector, connectors


def test_only_sockets_are_listed(tmp_path):
    statuses = {
        "card1-HDMI-A-1": "disconnected",
        "card1-HDMI-A-2": "connected",
        "card1-Writeback-1": "connected",
        "card2-Composite-1": "unknown",
    }
    for name in (*statuses, "card0", "card1", "renderD128", "card3-Unknown-1"):
        (tmp_path / name).mkdir()
    for name, status in statuses.items():
        (tmp_path / name / "status").write_text(f"{status}\n")
    assert connectors(tmp_path) == [
        Connector("HDMI-A-1", 1, False),
        Connector("HDMI-A-2", 1, True),
        Connector("Composite-1", 2, False),
    ]


def test_there_are_none_before_the_driver_loads(tmp_path):
    assert connectors(tmp_path / "drm") == []
