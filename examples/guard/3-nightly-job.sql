-- A slow job writes back what it read before the deletion. It knows nothing of Staygone.
insert into categories values ('garden', 'Garden and patio', 12), ('seasonal', 'Seasonal', 7)
on conflict (id) do update set name = excluded.name, generation = excluded.generation;
