-- The SQL that reads one stored table of a corpus or part.
create macro lmsql_table(text, name) as
case
{% for text, name, scan in scans %}
    when lower(text) = {{ text | lower }} and name = {{ name }} then {{ scan }}
{% endfor %}
    when contains(text, '@') then error('Only lmsql can take speech or narration as a text. Use `lmsql sql`.')
    when text is null or text is not null
        then error(concat('There is no corpus or part named ''', text, ''' in this catalog. If it is new, write the catalog again.'))
end
