from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.review.exchange.times import read_time

SPELLINGS = [
    *("%Y-%m-%dT%H:%M:%S.%f+00:00", "%Y-%m-%d %H:%M:%S", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M:%S", "%d.%m.%y %H:%M"),
    *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%m/%d/%y %H:%M", "%d-%m-%Y %H:%M", "%d %b %Y", "%Y. %m. %d. %H:%M"),
]


@given(st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)), st.sampled_from(SPELLINGS))
def test_a_time_is_known_again_however_a_spreadsheet_writes_it(time, spelling):
    written = read_time(time.strftime(spelling))
    assert written.may_be(time.isoformat())
    assert not written.may_be((time + timedelta(days=2)).isoformat())
