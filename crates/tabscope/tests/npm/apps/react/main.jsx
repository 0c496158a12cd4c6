import {StrictMode} from 'react';
import {createRoot} from 'react-dom/client';
import {Shop} from './Shop.jsx';
import {Coupon} from './Wrapped.jsx';
import './shop.css';

createRoot(document.querySelector('#app')).render(<StrictMode>{location.search === '?wrapped' ? <Coupon /> : <Shop />}</StrictMode>);
