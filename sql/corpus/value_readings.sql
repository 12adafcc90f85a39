-- One row: how many values can be read in each way, and an example of each fault.
with judged as (
    select
        *,
        by_stamp is not null or has_year and coalesce(by_year, by_month, by_name, year_first, month_first, day_first) is not null as is_date,
        is_date and coalesce(by_stamp, by_year, by_month, by_name, year_first) is null as is_in_figures
    from {{ values }}
)

select
    count(*) - count(typed) as missing,
    count(typed) as given,
    count(*) filter (where typed is not null and isfinite(number)) as numbers,
    count(*) filter (where typed is not null and number = floor(number)) as whole_numbers,
    count(*) filter (where is_date) as dates,
    count(by_stamp) as stamps,
    count(*) filter (where regexp_full_match(typed, '\d\d?[/.-]\d\d?[/.-]\d\d')) as short_dates,
    min(typed) filter (where not is_date) as no_date,
    min(typed) filter (where number is null) as no_number,
    min(typed) filter (where is_date and (by_year is not null or regexp_full_match(typed, '\d{4}0000'))) as only_a_year,
    min(typed) filter (where is_in_figures and month_first is null) as must_be_day_first,
    min(typed) filter (where is_in_figures and day_first is null) as must_be_month_first,
    min(typed) filter (where is_in_figures and day_first <> month_first) as either_way
from judged
