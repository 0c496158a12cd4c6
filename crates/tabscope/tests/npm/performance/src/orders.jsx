import {cloneDeep, orderBy} from 'lodash-es';
import {lazy, memo, Suspense, useState} from 'react';
import {createRoot} from 'react-dom/client';
import './orders.css';
import {showAdmin} from './admin.js';

const orders = Array.from({length: 300}, (_, id) => ({id, tags: ['a', {deep: [id]}]}));
const Report = lazy(() => import('./report.jsx'));

function buildExport() {
  let count = 0;
  for (const end = performance.now() + 300; performance.now() < end; ) count += orderBy(cloneDeep(orders), 'id').length;
  return count;
}

export const rank = () => {
  for (const end = performance.now() + 40; performance.now() < end; );
};

function OrderRow({order}) {
  return <li>{order.id}</li>;
}

const Note = memo(function Note({onPick}) {
  return <i onClick={onPick} />;
});

function Orders() {
  const [stars, setStars] = useState(0);
  const [view, setView] = useState(location.hash);
  function handleExport() {
    document.title = buildExport();
  }
  function animate(frames) {
    document.getElementById('box').className = 'moving';
    rank();
    if (frames) requestAnimationFrame(() => animate(frames - 1));
    else document.title = 'Animated';
  }
  if (view) return <Suspense fallback="…"><Report /></Suspense>;
  return (
    <main onDoubleClick={showAdmin}>
      <button onClick={handleExport}>Export</button>
      <button onClick={() => setStars(stars + 1)}>Star</button>
      <button onClick={() => animate(30)}>Animate</button>
      <button onClick={() => (history.pushState(null, '', '/report'), setView('report'))}>Report</button>
      <div id="box">{stars}</div>
      <ul>{orders.map(order => <OrderRow key={order.id} order={order} />)}</ul>
      {orders.map(order => <Note key={order.id} onPick={() => setStars(order.id)} />)}
    </main>
  );
}

window.rank = rank;
createRoot(document.getElementById('app')).render(<Orders />);
