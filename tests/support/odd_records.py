"""Records that a reader which tidies, types or renames would change."""

import datetime
import json
from decimal import Decimal

import pyarrow as pa
from hypothesis import strategies as st

_NAMES = st.text(max_size=5) | st.sampled_from(["id", "ID", "source", "title", "^a$", " a", "a.b"])
_SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-(10**30), 10**30)
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["007", "NA", " x ", "2020-01-01", "\u2028\x85\r\n", "\0"])
)
_VALUES = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_NAMES, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def json_objects(draw):
    """The text of an object that has a `text` somewhere among its fields."""
    fields = list(
        draw(st.dictionaries(_NAMES.filter(lambda x: "text" not in x), _VALUES, max_size=4)).items()
    )
    fields.insert(draw(st.integers(0, len(fields))), ("text", "Tea " + draw(st.text(max_size=9))))
    separators = draw(st.sampled_from([(",", ":"), (", ", ": "), (" ,\t", " : ")]))
    return json.dumps(dict(fields), ensure_ascii=draw(st.booleans()), separators=separators)


def typed_table():
    """Seven rows, with types that Polars or DuckDB would turn into others."""
    moment = datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)
    columns = {
        "ID": pa.array([2**64 - 1], pa.uint64()),
        " source": pa.array(["web"]).dictionary_encode(),
        "when": pa.array([moment], pa.timestamp("ms", "+05:30")),
        "price": pa.array([Decimal("1.10")], pa.decimal256(50, 2)),
        "tags": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        "nested": pa.array([{"a": [1.5, None], "b": b"\xff"}]),
        "nothing": pa.nulls(1),
    }
    table = pa.concat_tables([pa.table(columns)] * 7)
    texts = ["We like tea.", None, "Zork blip.", "Tea.", "We like soup.", "Fnord!", "Bread."]
    return table.add_column(1, "Text", pa.array(texts)).replace_schema_metadata({"by": "me"})
