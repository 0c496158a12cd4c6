import {forwardRef, memo, useState} from 'react';
import {useToggle} from './useToggle.js';

export const Coupon = memo(forwardRef((props, ref) => {
  const [code] = useState('SAVE');
  const [isOpen, toggle] = useToggle();
  return <button ref={ref} title={code + isOpen} onClick={toggle}>Coupon</button>;
}));
