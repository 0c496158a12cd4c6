import {StrictMode} from 'react';
import {createRoot} from 'react-dom/client';
import {Shop} from './Shop.jsx';
import './shop.css';

createRoot(document.querySelector('#app')).render(<StrictMode><Shop /></StrictMode>);
