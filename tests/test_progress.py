from facade import progress


def test_piped_into_a_log_a_long_job_reports_and_a_short_one_does_not(caplog, monkeypatch):
    caplog.set_level("INFO")
    assert list(progress.track("ab", "Reading", 2)) == ["a", "b"] and not caplog.messages
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    list(progress.track("ab", "Reading", 2))
    assert caplog.messages == ["Reading: 1 of 2", "Reading: 2 of 2"]
