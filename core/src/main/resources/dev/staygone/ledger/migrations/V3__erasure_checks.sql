-- How each copy was checked. Earlier read-backs claim no more than a query.
alter table staygone_read_back ${add_column} checked text;
update staygone_read_back set checked = case state when 'clean' then 'query' when 'retired' then 'word' else 'none' end
  where checked is null;
alter table staygone_read_back ${add_column} wal_position text;
alter table staygone_read_back ${add_column} expires bigint;
