import type { DescService, FileRegistry } from '@bufbuild/protobuf';

/** Linked descriptors, whether they came from `.proto` files, a descriptor set or a server's reflection. */
export interface ProtoSchema {
  /** Where it was read, with the `#Service` that narrowed it. */
  readonly source: string;
  /** Every file that was read, with its imports. */
  readonly registry: FileRegistry;
  /** Those that the contract offers, as against those that its files merely import. */
  readonly services: readonly DescService[];
}
