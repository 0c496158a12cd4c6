import {memo, useState} from 'react';

function useToggle() {
  const [isOn, setOn] = useState(false);
  return [isOn, () => setOn(!isOn)];
}

export const Row = memo(({label}) => <li title="in row">{label}</li>);

export const Search = memo(() => {
  const [query, setQuery] = useState('in search');
  const [isOpen, toggle] = useToggle();
  return <input value={query} onClick={toggle} onChange={event => setQuery(event.target.value + 'in handler')} hidden={isOpen} />;
});
