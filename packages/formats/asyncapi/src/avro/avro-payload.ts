import { ValidationError, type Limits, type Violation } from '@rehearsal/core';
import { writeJson } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { lazy } from '@rehearsal/support';
import { unreadable, type Payload, type ReadPayload, type WirePayload } from '../payloads/payload';
import { AvroReader, MalformedAvro } from './avro-reader';
import { AvroShapes } from './avro-shapes';
import type { AvroSchema } from './avro-type';
import { readsAs } from './same-layout';
import { AvscConversion } from './to-avsc';

/** A payload that an Avro schema describes: in Avro's binary encoding, or as plain JSON where the content type says so. */
export class AvroPayload implements Payload {
  readonly encoding: string;
  readonly avro: Payload['avro'];
  readonly shape: () => Shape;
  readonly readerShape: () => Shape;

  constructor(
    private readonly schema: AvroSchema,
    private readonly isJson: boolean,
    private readonly limits: Limits,
  ) {
    this.encoding = isJson ? 'JSON' : 'Avro';
    this.avro = { type: schema.type, isBinary: !isJson };
    this.shape = lazy(() => new AvroShapes(isJson).of(schema.type));
    this.readerShape = lazy(() => new AvroShapes(isJson, true).of(schema.type));
  }

  bodyShapes(): Shape[] {
    return [this.shape()];
  }

  validate(value: unknown): readonly Violation[] {
    return this.#convert(value, false).violations;
  }

  complete(value: unknown): unknown {
    return this.#decode(this.schema.toBuffer(this.#convert(value, false).converted), value).value;
  }

  read({ payload, value, problem }: WirePayload): ReadPayload {
    if (!this.isJson) return this.#decode(payload, value);
    if (problem !== undefined) return unreadable(value, problem);
    const { converted, violations } = this.#convert(value, true);
    // By way of the bytes, it gets its defaults and its Buffers.
    return violations.length > 0
      ? { value, isDecoded: false, violations }
      : this.#decode(this.schema.toBuffer(converted), value);
  }

  write(value: unknown): Buffer {
    const { converted, violations } = this.#convert(value, false);
    if (violations.length > 0 && Buffer.isBuffer(value)) return value;
    if (this.isJson) return Buffer.from(writeJson(value));
    if (violations.length > 0)
      throw new ValidationError('Avro holds only what its schema allows, and the payload', violations);
    return this.schema.toBuffer(converted);
  }

  isReadBy(reader: Payload): boolean {
    return this.isJson || !(reader instanceof AvroPayload) || readsAs(this.schema.type, reader.schema.type);
  }

  #convert(value: unknown, takesBase64: boolean): { converted: unknown; violations: Violation[] } {
    const conversion = new AvscConversion(takesBase64);
    return { converted: conversion.convert(this.schema.type, value), violations: conversion.violations };
  }

  #decode(bytes: Buffer, undecoded: unknown): ReadPayload {
    try {
      const value = AvroReader.read(this.schema.type, bytes, this.limits);
      // Logical types allow less than their bytes can hold.
      return { value, isDecoded: true, violations: this.validate(value) };
    } catch (error) {
      if (!(error instanceof MalformedAvro)) throw error;
      const place = error.path === '' ? '' : `at ${error.path}, `;
      return unreadable(undecoded, `The payload is not Avro of this schema: ${place}${error.message}.`);
    }
  }
}
