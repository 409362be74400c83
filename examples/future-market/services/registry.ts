import { serve } from './lib/soap-server';

const endpoints = new Set<string>();

serve('registry', {
  addSupermarket({ endpoint }: { endpoint: string }) {
    endpoints.add(endpoint);
    return { status: 'registered' };
  },

  getList() {
    return { endpoints: [...endpoints] };
  },
});
