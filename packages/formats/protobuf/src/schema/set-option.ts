import type { Registry } from '@bufbuild/protobuf';
import { messageOf } from '@rehearsal/support';
import { core, textFormat } from './library';
import type { WrittenOption } from './source-file';

function optionName({ path }: WrittenOption): string {
  return path.map(({ name, isExtension }) => (isExtension ? `(${name})` : name)).join('.');
}

/** Adds an option to its holder, or says why it cannot. The names of its extensions must be full ones. */
export function setOption(option: WrittenOption, registry?: Registry): string | undefined {
  const { holder, schema, path, value } = option;
  const { create, mergeFromBinary, toBinary } = core();
  const names = path.map(({ name, isExtension }) => (isExtension ? `[${name}]` : name));
  const text = `${names.join(' { ')}: ${value}${' }'.repeat(names.length - 1)}`;
  try {
    const bytes = toBinary(schema, textFormat().fromText(schema, text, { registry }));
    mergeFromBinary(schema, (holder.options ??= create(schema)), bytes);
    return undefined;
  } catch (error) {
    return `the option ${optionName(option)} has a wrong value: ${messageOf(error)}`;
  }
}
