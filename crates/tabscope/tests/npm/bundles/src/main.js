import {computeTotal, lineTotal} from './cart.js';

Object.assign(window, {subtotals: [], computeTotal, lineTotal});

document.querySelector('#broken').onclick = async () => {
  await fetch('/api/cart');
  try {
    window.computeTotal({items: [{quantity: 1}]});
  } catch (error) {
    console.error('caught', error);
    throw new Error('Checkout failed', {cause: error});
  }
};
document.querySelector('#sound').onclick = () => window.computeTotal({items: [{quantity: 2, price: {amount: 21}}], rate: 1.5});
