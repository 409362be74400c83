import path from 'node:path';

export function setting(name: string, fallback?: string): string {
  const value = process.env[name] ?? fallback;
  if (value === undefined) throw new Error(`The environment variable ${name} is not set.`);
  return value;
}

/** The services run from their bundles in dist/, beside contracts/. */
export function wsdlFile(role: string): string {
  return path.join(__dirname, '..', 'contracts', `${role}.wsdl`);
}
