/** One of the faults that the contracts declare. */
export class DeclaredFault extends Error {
  constructor(
    readonly faultName: string,
    readonly detail: object,
    reason: string,
  ) {
    super(reason);
  }
}

export function unknownProduct(name: string): DeclaredFault {
  return new DeclaredFault('UnknownProduct', { name }, `Nobody here sells ${name}.`);
}

export function outOfStock(name: string, available: number): DeclaredFault {
  return new DeclaredFault('OutOfStock', { name, available }, `Only ${available} of ${name} left.`);
}
