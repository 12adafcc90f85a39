-- One row per document, with its value as a date. A year or a month stands for its first day.
select
    document,
    cast(coalesce(by_stamp, by_year, by_month, by_name, year_first, {{ ("day_first, month_first" if day_first else "month_first, day_first") | sql }}) as date) as value
from {{ values }}
where typed is not null
