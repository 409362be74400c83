// Before Node 24, these symbols are missing in a new realm, such as the sandbox of jest 29. Our classes need them when
// they are defined, and a test when it says `await using`. The keys are Node's own.
for (const name of ['dispose', 'asyncDispose']) {
  if (!(name in Symbol)) Object.defineProperty(Symbol, name, { value: Symbol.for(`nodejs.${name}`) });
}

export {};
