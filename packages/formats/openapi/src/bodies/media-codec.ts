import { isUtf8 } from 'node:buffer';
import type { Direction } from '@rehearsal/contract';
import { Item, type Violation } from '@rehearsal/core';
import { parseMediaType } from '@rehearsal/http';
import {
  allowsScalar,
  parseExactJson,
  readXmlBody,
  textOfValue,
  typedText,
  wireValue,
  withDecimalStrings,
  writeExactJson,
  writeXmlBody,
  type Check,
  type Outline,
  type Schema,
  type SchemaTools,
} from '@rehearsal/json-schema';
import { formatValue, isPlainObject, messageOf, UsageError } from '@rehearsal/support';
import { parseXml } from '@rehearsal/xml';
import type { Media } from '../model/operation-model';
import { readForm, writeForm } from './form';
import { formFromCharset, formInCharset } from './form-charset';
import { charsetOf, concreteType, decodeBody, encodeBody, formatOf, type Format } from './media-types';
import { readMultipartForm } from './read-multipart-form';
import { withBareFiles, writeMultipartForm, type FileNames } from './write-multipart-form';

export interface WrittenBody {
  readonly contentType: string;
  readonly bytes: Buffer;
  readonly violations: readonly Violation[];
}

export interface ReadBody {
  readonly item: Item;
  readonly text?: string | undefined;
  readonly violations: readonly Violation[];
}

/** Writes, reads and checks the bodies of one media type, or of a range of them. */
export class MediaCodec {
  /** In lower case, without parameters. */
  readonly range: string;
  readonly schema: Schema;
  readonly outline: Outline;
  readonly #check: Check;

  constructor(
    readonly model: Media,
    readonly tools: SchemaTools,
    readonly direction: Direction,
  ) {
    this.range = parseMediaType(model.mediaType).type;
    // A schema may describe the rows of CSV or the events of a stream, which we do not take apart.
    const isOpaque = !/\*|^text\/plain$/.test(this.range) && /text|bytes/.test(formatOf(this.range));
    this.schema = isOpaque && !allowsScalar(tools.outlineOf(model.schema)) ? tools.set.of([]) : model.schema;
    this.outline = tools.outlineOf(this.schema);
    this.#check = tools.checkOf(this.schema, direction);
  }

  formatFor(contentType: string): Format {
    const { isBinary, types } = this.outline;
    const format = formatOf(parseMediaType(contentType).type);
    if (isBinary) return 'bytes';
    const isText = types.size === 1 && types.has('string') && format !== 'json';
    return isText || (format === 'bytes' && types.size > 0) ? 'text' : format;
  }

  /** Bytes, XML items, and text for a form or XML go as they are. Throws `UsageError` for what cannot be written. */
  write(input: unknown, wanted?: string, rootName?: string): WrittenBody {
    const element = input instanceof Item ? input.element : undefined;
    const given: unknown = input instanceof Item ? input.value : input;
    const declared = element && this.range === '*/*' ? 'application/xml' : this.model.mediaType;
    const contentType = wanted ?? concreteType(declared, given, this.outline);
    const format = this.formatFor(contentType);
    const names: FileNames = new Map();
    const value =
      element && format === 'xml'
        ? (input as Item).toXml()
        : wireValue(format === 'multipart' ? withBareFiles(given, this.outline, names) : given, this.outline);
    if (Buffer.isBuffer(value) || (typeof value === 'string' && /form|xml|multipart/.test(format))) {
      const bytes = Buffer.isBuffer(value) ? value : encodeBody(value, contentType);
      return { contentType, bytes, violations: this.#violationsIn(bytes, contentType) };
    }
    const violations = this.#check(value);
    if (format === 'multipart' && isPlainObject(value)) {
      const { boundary, body } = writeMultipartForm(value, this.outline, this.model.encoding, names);
      return { contentType: `multipart/form-data; boundary=${boundary}`, bytes: body, violations };
    }
    if (/form|multipart/.test(format) && !isPlainObject(value) && violations.length === 0)
      throw new UsageError(`A form is an object of fields, not ${formatValue(given, 60)}.`);
    const text =
      format === 'xml'
        ? writeXmlBody(value, this.outline, rootName)
        : this.#textOf(value, format, contentType);
    const needsCharset = /^text\/[^;]*$/.test(contentType) && wanted === undefined;
    const sent = needsCharset ? `${contentType}; charset=utf-8` : contentType;
    return { contentType: sent, bytes: encodeBody(text, sent), violations };
  }

  /** Throws if the bytes are not of their type. */
  read(bytes: Buffer, contentType: string): ReadBody {
    const { outline, model } = this;
    const { maxDepth } = this.tools.limits;
    const isUnlabelledText = contentType === '' && !outline.isBinary && isUtf8(bytes);
    const format = isUnlabelledText ? 'text' : this.formatFor(contentType);
    if (format === 'bytes') return this.#result(bytes);
    if (format === 'multipart') {
      const boundary = parseMediaType(contentType).parameters.get('boundary');
      return this.#result(readMultipartForm(bytes, boundary, outline, model.encoding, maxDepth));
    }
    const text = decodeBody(bytes, contentType);
    if (format === 'json') return this.#result(parseExactJson(text, maxDepth), text);
    if (format === 'form') {
      const form = formFromCharset(text, charsetOf(contentType));
      return this.#result(readForm(form, outline, model.encoding, maxDepth), text);
    }
    if (format === 'text') return this.#result(typedText(text, outline, maxDepth), text);
    const element = parseXml(text, maxDepth);
    const misplaced: Violation[] = [];
    const { item, violations } = this.#result(readXmlBody(element, outline, misplaced));
    return { item: Item.fromElement(element, item.value), text, violations: [...misplaced, ...violations] };
  }

  #result(value: unknown, text?: string): ReadBody {
    return { item: Item.fromValue(withDecimalStrings(value)), text, violations: this.#check(value) };
  }

  #textOf(value: unknown, format: Format, contentType: string): string {
    if (format === 'json') return writeExactJson(value);
    return format === 'form' && isPlainObject(value)
      ? formInCharset(writeForm(value, this.model.encoding), charsetOf(contentType))
      : textOfValue(value);
  }

  #violationsIn(bytes: Buffer, contentType: string): readonly Violation[] {
    try {
      return this.schema.nodes.length === 0 ? [] : this.read(bytes, contentType).violations;
    } catch (error) {
      return [{ path: '', message: messageOf(error) }];
    }
  }
}
