-- Makes way for a view or macro that is written again.
drop {{ kind | sql }} {{ name }}
