-- The season is over.
delete from categories where id = 'seasonal';
