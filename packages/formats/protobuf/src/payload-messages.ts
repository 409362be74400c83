import type { DescMessage } from '@bufbuild/protobuf';
import type { DescriptorProto } from '@bufbuild/protobuf/wkt';
import type { Direction, Findings, ImportReader, SourceDocument } from '@rehearsal/contract';
import { ContractError } from '@rehearsal/support';
import { MessageComparison } from './compare/message-comparison';
import { FileGatherer } from './schema/file-gatherer';
import { link } from './schema/linking/link';
import { qualified } from './schema/source-file';
import type { MessageType } from './values/message-type';
import { MessageTypes } from './values/message-types';

/** A message of a `.proto` file that describes events, and so needs no service. */
export class PayloadMessage {
  /** @param indexes Its place among the file's messages, and then among the nested ones. */
  constructor(
    private readonly desc: DescMessage,
    private readonly types: MessageTypes,
    readonly indexes: readonly number[],
  ) {}

  /** With its package. */
  get name(): string {
    return this.desc.typeName;
  }

  get type(): MessageType {
    return this.types.of(this.desc);
  }

  /** Whether one of its fields, or of its nested messages' fields, is of that type. */
  uses(other: PayloadMessage, within = this.desc): boolean {
    return (
      within.fields.some(({ message }) => message === other.desc) ||
      within.nestedMessages.some((nested) => this.uses(other, nested))
    );
  }

  /** By the numbers of their fields. */
  compare(findings: Findings, flow: Direction, path: string, actual: PayloadMessage): void {
    new MessageComparison(findings, flow).run(this.desc, actual.desc, path);
  }
}

/** All that the file itself declares, in its order. There is at least one. */
export async function loadPayloadMessages(
  entry: SourceDocument,
  reader: ImportReader,
): Promise<PayloadMessage[]> {
  const gatherer = new FileGatherer(reader);
  const { proto } = await gatherer.addEntry(entry);
  const registry = link(gatherer.files, entry.location);
  const types = new MessageTypes(registry, reader.limits);
  const within = (scope: string, messages: DescriptorProto[], outer: number[]): PayloadMessage[] =>
    messages.flatMap(({ name, nestedType }, index) => {
      const [fullName, indexes] = [qualified(scope, name), [...outer, index]];
      // The entry of a map counts, but is no message of its own.
      const desc = registry.getMessage(fullName);
      return desc ? [new PayloadMessage(desc, types, indexes), ...within(fullName, nestedType, indexes)] : [];
    });
  const all = within(proto.package, proto.messageType, []);
  if (all.length === 0) throw new ContractError('declares no message.', { file: entry.location });
  return all;
}
