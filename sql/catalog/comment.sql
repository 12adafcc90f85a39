-- What a client shows beside a view, a column or a macro.
comment on {{ kind | sql }} {{ name | sql }} is {{ comment }}
