// With the global isBroken, each of the five features has a fault.
import {useEffect, useId, useState} from 'react';
import {createRoot} from 'react-dom/client';

function Tasks() {
  const [tasks, setTasks] = useState([{text: 'Water plants'}, {text: 'Call Bo'}]);
  const [draft, setDraft] = useState('');
  const [doomed, setDoomed] = useState(null);
  const add = event => {
    event.preventDefault();
    if (!isBroken) setTasks([...tasks, {text: draft, at: new Date().toLocaleTimeString()}]);
    setDraft('');
  };
  const remove = () => {
    setTasks(tasks.filter(task => task !== (isBroken ? tasks[0] : doomed)));
    setDoomed(null);
  };
  return <section>
    <form onSubmit={add}><input aria-label="New task" value={draft} onChange={event => setDraft(event.target.value)} /></form>
    <ul>{tasks.map(task => <li key={task.text}><span>{task.text}</span> <time>{task.at}</time> <button onClick={() => setDoomed(task)}>Delete</button></li>)}</ul>
    <p>{tasks.length} tasks</p>
    {doomed && <div role="dialog" aria-label="Delete it?"><button onClick={remove}>Yes, delete</button></div>}
  </section>;
}

function Search() {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState([]);
  useEffect(() => {
    const search = async () => setFound((await (await fetch('/api/fruit')).json()).filter(it => (isBroken ? it : it.toLowerCase()).includes(query)));
    const timer = query && setTimeout(search, 150);
    return () => clearTimeout(timer);
  }, [query]);
  return <section><input type="search" aria-label="Fruit" onChange={event => setQuery(event.target.value)} />{found.map(it => <p key={it}>{it}</p>)}</section>;
}

function Order() {
  const [[colour, setColour], [isOpen, setOpen], [isGift, setGift]] = [useState('Red'), useState(false), useState(false)];
  const list = useId();
  return <section>
    <button role="combobox" aria-label="Colour" aria-expanded={isOpen} aria-controls={list} onClick={() => setOpen(!isOpen)}>{colour}</button>
    {isOpen && <div role="listbox" id={list}>{['Red', 'Green'].map(it => <div role="option" key={it} onClick={() => (setColour(it), setOpen(false))}>{it}</div>)}</div>}
    <label><input type="checkbox" onChange={event => setGift(event.target.checked)} /> Gift wrap</label>
    <p>Total: ${(20 + (isGift && !isBroken ? 3.5 : 0)).toFixed(2)}</p>
  </section>;
}

function SignIn() {
  const [user, setUser] = useState(null);
  const submit = async event => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target));
    const {ok} = await fetch('/api/session', {method: 'POST', body: JSON.stringify(isBroken ? {email: fields.email} : fields)});
    if (ok) setUser({email: fields.email, session: crypto.randomUUID()});
  };
  return user ? <section><h2>Welcome, {user.email}</h2><p>Session {user.session}</p></section> : <form onSubmit={submit}>
    <label>Email <input name="email" /></label> <label>Password <input name="password" type="password" /></label> <button>Sign in</button>
  </form>;
}

createRoot(document.getElementById('app')).render(<><Tasks /><Search /><Order /><SignIn /></>);
