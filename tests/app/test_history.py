"""An athlete's progress."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

import posecls
from posecls.app.charts import charts_of
from posecls.log.history import progress
from tests.app.serving import ask, post
from tests.log.workouts import DATE, made_up


@pytest.fixture
def log():
    log = posecls.Log()
    for week, (load, count) in enumerate([(100, 5), (90, 15), (120, 1)]):
        number = log.keep(made_up(("squat", range(2, 2 + 2 * count, 2))), "Ana", date=DATE + timedelta(weeks=week)).id
        log.correct(number, "load", 2, f"{load} lb")
    log.keep(made_up(("row", [2])), "Bo", date=DATE)
    return log


def test_figures_and_records(log):
    charts = {chart["title"]: chart for chart in charts_of(progress(log, "Ana", "squat"), "lb")}
    strongest = charts["Estimated one-repetition maximum"]
    assert [strongest[key] for key in ("values", "workouts", "records", "unit")] == [[116.7, 120], [1, 3], [1], "lb"]
    assert (charts["Volume"]["values"], charts["Heaviest load"]["records"]) == ([500, 1350, 120], [2])


def test_a_point_leads_to_its_workout_and_back_shows_the_right_athlete(log, address, browse):
    page = browse()
    page.goto(f"{address}history?athlete=ana")
    chart = page.locator(".chart", has_text="Heaviest load")
    chart.locator(".u-over").hover()
    expect(chart.locator("output")).to_contain_text("90 lb")
    chart.locator(".u-over").click()
    page.wait_for_url("**/workouts/2")
    page.go_back()
    page.get_by_role("link", name="Bo", exact=True).click()
    expect(page.locator("h1")).to_have_text("Log: Bo")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Log: Ana")
    assert page.locator(".choices [aria-current]").all_inner_texts() == ["Ana", "squat"]
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_an_unknown_athlete_is_no_one_else(log, address):
    for view in ("history?athlete=Cy", "export/sets?athlete=Cy", "export/sets?athlete=", "export/sets"):
        answer = ask("GET", address + view)
        assert answer.status_code == 400 and "squat" not in answer.text
    assert "error" in post(f"{address}history", kind="delete", athlete=" ")
    post(f"{address}history", kind="rename", athlete="Bo", name="ana")
    assert log.athletes() == ["Ana"]
