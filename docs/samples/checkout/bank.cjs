const serve = require('./serve.cjs');

exports.start = (env) => {
  let receipts = 0;
  return serve(env.PORT, (_method, url) => (url === '/payments' ? [201, { receipt: ++receipts }] : [202]));
};
