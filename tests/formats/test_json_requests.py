import io

import pytest

from impel.errors import RequestError
from impel.formats.json_requests import MalformedJsonError, parse_json, read_requests


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('{"id": 1}', [(1, 1)]),
        ('\n{\n  "id": 1\n}\n', [(2, 1)]),
        ('{"id": 1}\n\n\ufeff{"id": 2}\n', [(1, 1), (3, 2)]),
        ('[\n{"id": 1},\n{"id": 2}\n]', [(1, 1), (1, 2)]),
        ('{"id": 1}\n{"id": \n7\n{"id": 2}', [(1, 1), (2, None), (3, None), (4, 2)]),
        ('{"id": \n{"id": 2}', [(1, None), (2, 2)]),
        ('\n{\n  "id": 1,\n  oops\n}', [(4, None)]),
    ],
)
def test_each_request_or_mistake_comes_with_its_line(text, found):
    entries = read_requests(io.StringIO(text))
    assert [(line, None if isinstance(each, RequestError) else each["id"]) for line, each in entries] == found


def test_another_encoding_is_refused_at_its_place():
    with pytest.raises(MalformedJsonError, match="column 12: this character is in another encoding") as refused:
        parse_json('{"体": 1,\n "id": "caf'.encode() + b'\xe9"}')
    assert refused.value.line == 2
