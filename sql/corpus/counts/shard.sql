-- One shard of shifted rows, read back. The constant h0 was not worth writing.
select *, 0 as h0 from {{ files }}
