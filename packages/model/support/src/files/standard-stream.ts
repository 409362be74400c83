import path from 'node:path';

/**
 * The stream that a name such as `/dev/stdout` stands for. Such a name cannot be opened like a file: that fails for a
 * socket, and wipes a log that the shell is appending to.
 */
export function standardStreamAt(file: string): NodeJS.WriteStream | undefined {
  const name = /^\/(?:dev|dev\/fd|proc\/self\/fd)\/(stdout|stderr|1|2)$/.exec(path.resolve(file))?.[1];
  if (name === undefined) return undefined;
  return name === 'stdout' || name === '1' ? process.stdout : process.stderr;
}
