-- The shop's categories. Whoever changes a row raises its generation.
create table categories (id text primary key, name text not null, generation bigint);
insert into categories values ('garden', 'Garden', 11), ('seasonal', 'Seasonal', 8);
