-- The value of a key, or ''. An entry is a blank line, a line with its key, and then its value.
create macro lmsql_entry(entries, wanted) as
split_part(split_part(entries, chr(10) || chr(10) || wanted || chr(10), 2), chr(10) || chr(10), 1);

-- A query, from the numbers of its paragraphs. The macros' queries have most of them in common.
create macro lmsql_query(numbers) as array_to_string(
    list_select(string_split({{ paragraphs }}, chr(10) || chr(10)), cast(numbers as integer[])),
    chr(10) || chr(10)
);

-- The SQL that reads one table of a corpus or part, or a fact about it.
create macro lmsql_table(text, name) as
case
    when lmsql_entry({{ texts }}, lower(text)) <> '' then lmsql_entry({{ scans }}, lower(text) || ' ' || name)
    when contains(text, '@') then error('Only lmsql can take speech or narration as a text. Use `lmsql sql`.')
    when text is null or text is not null
        then error(concat('There is no corpus or part named ''', text, ''' in this catalog. If it is new, write the catalog again.'))
end
