export { checkPartial } from './checking/check-partial';
export { sameValue } from './checking/fits';
export { compareShapes } from './comparison/compare-shapes';
export type { Gap, Notation } from './comparison/gap';
export { fieldsIn } from './content-model';
export { arbitraryOf } from './generation/arbitrary-of';
export { completeValue } from './generation/complete-value';
export { sampleShape } from './generation/sample-shape';
export { holdsRedacted, standInText, withStandIns } from './generation/stand-ins';
export type {
  AnyShape,
  ArrayShape,
  BinaryShape,
  BooleanShape,
  Field,
  Group,
  NullShape,
  NumberShape,
  ObjectShape,
  Shape,
  StringShape,
  UnionShape,
} from './shape';
export { docComment, propertyKey, unionOf } from './typescript/source-text';
export { TypeWriter, type TypeView } from './typescript/type-writer';
export { formatScaled, parseScaled, powerOfTen, type ScaledDecimal } from './scaled-decimal';
