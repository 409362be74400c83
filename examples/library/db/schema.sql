create table books (isbn text primary key, title text not null, copies integer not null);
create table loans (isbn text not null references books, member text not null, days integer not null);

insert into books values ('9780000000019', 'A Field Guide to Lichens', 1), ('9780000000026', 'Tides and Harbours', 2);
