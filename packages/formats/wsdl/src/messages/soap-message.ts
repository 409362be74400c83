import type { WriteOptions } from '@rehearsal/contract';
import { ValidationError, type Content, type Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import type { SchemaSet } from '@rehearsal/xsd';
import { Attachments } from '../envelope/mtom';
import type { Envelope } from '../envelope/read-envelope';
import type { EnvelopeContent } from '../envelope/write-envelope';
import { BodyCodec, type DecodedBody } from './body-codec';
import { HeaderBlocks } from './header-blocks';
import { MessageFields } from './message-fields';
import type { MessageBinding } from './operation-binding';

/** An operation's request, reply or fault: its body and its header blocks. */
export class SoapMessage {
  readonly body: BodyCodec;
  /** For WS-Addressing. */
  readonly action: string;
  /** The header blocks that its own binding declares. */
  readonly headers: readonly BodyCodec[];
  readonly #headers: HeaderBlocks;
  #fields: MessageFields | undefined;

  /** @param subject Names it in errors, such as `The getPrice request`. */
  constructor(
    readonly subject: string,
    binding: MessageBinding,
    schemas: SchemaSet,
  ) {
    this.body = new BodyCodec(binding.body, schemas);
    this.action = binding.action;
    this.headers = binding.headers.map((header) => new BodyCodec(header, schemas));
    this.#headers = new HeaderBlocks([...binding.headers, ...(binding.otherHeaders ?? [])], schemas);
  }

  get fields(): MessageFields {
    return (this.#fields ??= new MessageFields(this.body));
  }

  headerShape(name: string): Shape | undefined {
    return this.#headers.shapeOf(name);
  }

  check(violations: readonly Violation[]): void {
    if (violations.length > 0) throw new ValidationError(this.subject, violations);
  }

  encode(
    input: unknown,
    asMtom: boolean,
    { soapHeaders, security, validate }: WriteOptions,
  ): EnvelopeContent {
    const attachments = asMtom ? new Attachments() : undefined;
    // A signature covers binary content as base64, so there it has to stay in the envelope.
    const attach = security?.signature ? undefined : attachments?.attach;
    const wholeXml = (): string => this.body.encode(input).xml + this.#headers.encode(soapHeaders ?? {}).xml;
    const options = { attach, wholeXml };
    const body = this.body.encode(input, options);
    const headers = soapHeaders === undefined ? undefined : this.#headers.encode(soapHeaders, options);
    if (validate !== false)
      this.check(headers ? [...body.violations, ...headers.violations] : body.violations);
    return { headerBlocks: headers?.xml ?? '', body: body.xml, attachments, security };
  }

  /** @param decoded The body, if it has been read another way. */
  decode(
    envelope: Envelope,
    decoded?: DecodedBody,
  ): Pick<Content, 'body' | 'headerItems'> & { violations: readonly Violation[] } {
    const { item, violations } = decoded ?? this.body.decode(envelope.body, envelope.content, envelope);
    if (envelope.headerBlocks.length === 0) return { body: item, violations };
    const headers = this.#headers.decode(envelope);
    return { body: item, headerItems: headers.items, violations: [...violations, ...headers.violations] };
  }
}
