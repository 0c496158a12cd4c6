import {useState} from 'react';
import {createRoot} from 'react-dom/client';

function Form() {
  const [state, setState] = useState({name: 'old', day: '', volume: '10', tint: '#000000', size: 's', agree: false, card: '', zip: ''});
  window.state = state;
  const bind = (key, clean = value => value) => ({
    'aria-label': key,
    value: state[key],
    onChange: event => setState({...state, [key]: clean(event.target.value)}),
  });
  return (
    <form>
      <input {...bind('name')} />
      <input type="date" {...bind('day')} />
      <input type="range" {...bind('volume')} />
      <input type="color" {...bind('tint')} />
      <input {...bind('card', value => value.replace(/\s/g, '').replace(/(\d{4})(?=\d)/g, '$1 '))} />
      <input {...bind('zip', value => value.replace(/\D/g, ''))} />
      <select {...bind('size')}>
        <option value="s">Small</option>
        <option value="l">Large</option>
      </select>
      <input type="checkbox" aria-label="agree" checked={state.agree} onChange={() => setState({...state, agree: !state.agree})} />
      <div onClick={() => setState({...state, name: 'reset'})}>Start over</div>
    </form>
  );
}

function VirtualList() {
  const [first, setFirst] = useState(0);
  const rows = Array.from({length: 10}, (_, at) => first + at);
  return (
    <div style={{height: 200, overflow: 'auto'}} onScroll={event => setFirst(Math.floor(event.target.scrollTop / 20))}>
      <ul style={{height: 20000, position: 'relative', margin: 0}}>
        {rows.map((row, slot) => (
          <li key={slot} style={{position: 'absolute', top: row * 20, height: 20}}>
            Row {row} <button onClick={() => (window.opened = row)}>Open</button>
          </li>
        ))}
      </ul>
    </div>
  );
}

createRoot(document.querySelector('#app')).render(location.search ? <VirtualList /> : <Form />);
