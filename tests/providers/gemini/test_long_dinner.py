from tests.rigs.long_dinner import dine


def test_a_short_dinner_full_of_mishaps_loses_and_doubles_nothing():
    result = dine(seconds=60, speed=12, seed=0, lag_s=0.3, mishap_seconds=20)
    assert result.mishaps >= 3
    assert [each.heard for each in result.stretches] == [each.words for each in result.stretches]
