/** Inside jest's sandbox each look-up of a global is intercepted, which makes a hot loop many times slower. */
export const { Int32Array, Math, Number } = globalThis;
