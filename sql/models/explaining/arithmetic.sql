-- One row per order, with its arithmetic written out, and a remark after a colon.
-- The discount or factor in a share is worked back from the share, so it is the one that was used.
with terms as (
    select
        *,
        case
            when c is null then printf('%.6g', share)
{% if form == "discounted" %}
            when c - share * total > 1e-9
                then printf('(%d - %.6g) / %d', c, c - share * total, total)
{% elif form == "widened" %}
            when c / share - total > 1e-6
                then printf('%d / (%d + %.9g)', c, total, c / share - total)
{% endif %}
            when abs(share * total / c - 1) > 1e-9
                then printf('%.6g × %d / %d', share * total / c, c, total)
            else printf('%d / %d', c, total)
        end as own,
        printf('%.6g × %.6g', handed_down, lower_probability) as handed,
        case
            when not is_history_seen and is_whole then 'unseen history'
            when share is null and is_whole then 'unseen n-gram'
            when share is null then {{ "not in the file" if imported else "unseen or pruned" }}
            when c is null then {{ "as the file lists it" if imported else "as it was before pruning" }}
        end as remark
    from {{ orders }}
)

select
    *,
    case
        when not is_outcome then '0: outside the vocabulary'
        when n = 0 then {{ "1 / " ~ outcomes ~ ": all outcomes alike" }}
        else concat_ws(
            ': ',
{% if form == "added" %}
            printf(
                '(%d + %.9g) / (%d + %.9g × %d)',
                coalesce(c, 0), {{ added }}, coalesce(total, 0), {{ added }}, {{ outcomes }}
            ),
{% elif family == "single-order" %}
            case when is_history_seen then printf('%d / %d', coalesce(c, 0), total) else '0' end,
{% else %}
            case
                when share is null then handed
                else own{% if family == "interpolating" %} || ' + ' || handed{% endif +%}
            end,
{% endif %}
{% if family == "single-order" %}
            case when n < {{ top }} then 'unused, as a longer history is at hand' else remark end
{% else %}
            remark
{% endif %}
        )
    end as arithmetic
from terms
