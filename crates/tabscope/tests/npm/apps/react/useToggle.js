import {useState} from 'react';

export function useToggle() {
  const [isOn, setOn] = useState(false);
  const [flips, setFlips] = useState(0);
  return [isOn, () => (setOn(!isOn), setFlips(flips + 1))];
}
