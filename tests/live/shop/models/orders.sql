select * from (values (1, 'north'), (2, null)) as orders (id, region)
