'use server';

import {estimateShipping} from '../lib/shipping';

export async function quoteShipping({country}: {country: string}) {
  return {country, estimate: estimateShipping(country)};
}
