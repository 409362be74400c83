export { checkPartial } from './checking/check-partial';
export { sameValue } from './checking/fits';
export { compareShapes } from './comparison/compare-shapes';
export type { Notation } from './comparison/gap';
export { fieldsIn } from './content-model';
export { listValues } from './describe-shape';
export { arbitraryOf } from './generation/arbitrary-of';
export { completeValue } from './generation/complete-value';
export { sampleShape } from './generation/sample-shape';
export { holdsRedacted, standInText, withStandIns } from './generation/stand-ins';
export { formatScaled, parseScaled, powerOfTen, type ScaledDecimal } from './scaled-decimal';
export type {
  ArrayShape,
  BinaryShape,
  Field,
  Group,
  NumberShape,
  ObjectShape,
  Shape,
  StringShape,
} from './shape';
export { docComment, propertyKey, quoted, templateType, tupleLabel, unionOf } from './typescript/source-text';
export { TypeWriter, type TypeView } from './typescript/type-writer';
