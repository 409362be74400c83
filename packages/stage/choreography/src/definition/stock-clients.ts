import path from 'node:path';

/** A database's own client, which goes to the usual port unless it is told another in a way that it reads. */
export interface StockClient {
  readonly name: string;
  readonly usualPort: number;
  /** The variable from which it takes a port. */
  readonly variable: string | undefined;
}

const CLIENTS: readonly (readonly [names: RegExp, usualPort: number, variable?: string])[] = [
  [/^(redis|valkey|keydb)-cli$/, 6379],
  [/^(psql|dropdb|createdb|pg_restore)$/, 5432, 'PGPORT'],
  [/^(mysql|mysqladmin|mariadb)$/, 3306, 'MYSQL_TCP_PORT'],
  [/^(mongo|mongosh|mongorestore|mongoimport)$/, 27017],
];

export function stockClientOf(program: string): StockClient | undefined {
  const name = path.basename(program, '.exe');
  const [, usualPort, variable] = CLIENTS.find(([names]) => names.test(name)) ?? [];
  return usualPort === undefined ? undefined : { name, usualPort, variable };
}
