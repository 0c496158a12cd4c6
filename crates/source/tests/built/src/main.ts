import {Cart, checkout, totalOf} from './cart.ts';

Object.assign(window, {Cart, checkout, totalOf});
