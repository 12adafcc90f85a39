-- A function that needs lmsql, and says so.
create macro {{ name | sql }}(first, second := null) as error({{ refusal }})
