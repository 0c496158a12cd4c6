'use client';

import {useRouter} from 'next/navigation';
import {useState} from 'react';
import {quoteShipping} from './actions';

async function load(path: string, options?: RequestInit) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

export function Controls({country}: {country: string}) {
  const router = useRouter();
  const [result, setResult] = useState('');
  const showing = (view: () => Promise<string>) => () => view().then(setResult, () => setResult('Something went wrong'));

  async function invoice() {
    const invoice = await load('/api/invoices/7');
    return `Invoice for ${invoice.customer}: ${invoice.gross}`;
  }

  async function shipping() {
    const quote = await quoteShipping({country});
    return `Shipping: ${quote.estimate}`;
  }

  async function report() {
    const report = await load('/api/reports', {method: 'POST'});
    return `Exported ${report.name}`;
  }

  return (
    <>
      <button onClick={showing(invoice)}>Show invoice</button>
      <button onClick={showing(shipping)}>Show shipping</button>
      <button onClick={() => router.push('/cart')}>Show total</button>
      <button onClick={() => router.push('/orders')}>Show orders</button>
      <button onClick={showing(report)}>Export report</button>
      <main>{result && <p>{result}</p>}</main>
    </>
  );
}
