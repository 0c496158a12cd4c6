import {memo, useCallback, useState} from 'react';

function Button({label, onPress}) {
  return <button onClick={onPress}>{label}</button>;
}

const Row = memo(function Row({name, onPick}) {
  return <li onClick={onPick}>{name}</li>;
});

export function Shop() {
  const [count, setCount] = useState(1);
  const [saved, setSaved] = useState(0);
  const save = useCallback(() => {
    setSaved(count);
  }, []);
  function add() {
    setCount(count + 1);
  }
  return (
    <main>
      <Button label="More" onPress={add} />
      <Button label="Save" onPress={save} />
      <p className="total">{count} chosen, {saved} saved</p>
      <ul>{['Tea', 'Jam'].map(name => <Row name={name} onPick={() => setSaved(0)} />)}</ul>
      <button onMouseDown={add} onClick={() => setSaved(99)}>Both</button>
      <Draft key={saved} />
      <Account />
    </main>
  );
}

function Draft() {
  const [lines, setLines] = useState(['Tea']);
  return <button onClick={() => setLines((lines.push('Jam'), lines))}>Append</button>;
}

function Account() {
  const [apiKey, setApiKey] = useState('k9Zq81LmFirstOne');
  const [turns, setTurns] = useState(0);
  function rotate() {
    setApiKey('p4Xw27RtSecondOne');
    setTurns(turns + 1);
  }
  return <button onClick={rotate}>Rotate</button>;
}
