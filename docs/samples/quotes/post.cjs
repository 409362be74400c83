const serve = require('./serve.cjs');

exports.start = (env) => serve(env.PORT, ({ parcels }) => ({ postage: 5 + 2 * parcels }));
